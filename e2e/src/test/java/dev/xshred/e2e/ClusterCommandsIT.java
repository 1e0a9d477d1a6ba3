package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.xshred.cli.Run;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.pipeline.demo.CreditApplications.Flaw;
import dev.xshred.pipeline.demo.CreditApplications.Size;
import dev.xshred.pipeline.deploy.Connectors;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** {@code deploy}, {@code status} and {@code replay}. */
class ClusterCommandsIT {
    private static final CreditApplications APPLICATIONS = new CreditApplications(12, Size.SMALL);

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void deployThenAddAColumnAndReplay() throws Exception {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        pipeline.write(
                1,
                60,
                id -> id % 30 == 0 ? APPLICATIONS.flawed(id, 0, Flaw.UNKNOWN_PRODUCT) : APPLICATIONS.document(id, 0));
        assertThat(pipeline.xshred("status").out()).contains("not deployed");

        assertThat(pipeline.xshred("deploy").out()).contains("-source: created, running", "-sink: created, running");
        pipeline.awaitLedger();
        assertTopicIsCompactedAndTakesLargeDocuments(pipeline);
        Run status = pipeline.xshred("status");
        assertThat(status.status()).isEqualTo(1);
        assertThat(status.out())
                .contains("Lag: 0", "58 loaded, 2 rejected")
                .containsPattern("-sink +1 +RUNNING")
                .containsPattern("2 +unknown_code +application +product");

        pipeline.withContract(withOneMoreColumn());
        assertThat(pipeline.xshred("replay").err()).contains("Run xshred deploy first");
        assertThat(pipeline.xshred("deploy").out()).contains("-source: unchanged", "-sink: updated");
        assertThat(pipeline.xshred("status").out()).contains("58 of the loaded were written under another contract");
        assertThat(pipeline.xshred("replay").out()).contains("from the start");
        pipeline.eventually(() -> assertThat(pipeline.target().query("SELECT COUNT(product_code) FROM application"))
                .containsExactly("58"));
    }

    @Test
    void statusShowsLagAndFailureAndReplayGoesBackOnly() throws SQLException {
        TestPipeline pipeline = pipelines
                .create(Pipelines.creditContract())
                .with("partitions", 1)
                .withTarget("tasks.max", "1");
        pipeline.write(1, 20, id -> APPLICATIONS.document(id, 0));
        pipeline.deploy().awaitLedger();

        pipeline.target().execute("ALTER TABLE score RENAME TO gone");
        pipeline.write(21, 30, id -> APPLICATIONS.document(id, 0));
        await().atMost(TestPipeline.PATIENCE).untilAsserted(() -> {
            Run run = pipeline.xshred("status", "--json");
            JsonNode status = JsonMapper.shared().readTree(run.out());
            assertThat(run.status()).isEqualTo(2);
            assertThat(status.at("/connectors/3/state").asString()).isEqualTo("FAILED");
            assertThat(status.at("/partitions/0/behind").asLong()).isEqualTo(10);
        });

        pipeline.target().execute("ALTER TABLE gone RENAME TO score");
        assertThat(pipeline.xshred("deploy").out()).contains("-sink: unchanged, running");
        pipeline.awaitLedger();

        assertThat(pipeline.xshred("replay", "--offset", "31").err()).contains("only goes back");
        pipeline.target().execute("UPDATE application SET amount = 0");
        assertThat(pipeline.xshred("replay", "--offset", "0:25").out()).contains("offset 25 of partition 0");
        pipeline.awaitNoLag();
        assertThat(pipeline.target().query("SELECT application_id FROM application WHERE amount > 0 ORDER BY 1"))
                .containsExactly("26", "27", "28", "29", "30");
    }

    @Test
    void theSourceStartsAfterTheMarkInTheFile() throws SQLException {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        pipeline.write(1, 10, id -> APPLICATIONS.document(id, 0));
        String mark = pipeline.source()
                .query("SELECT version FROM documents WHERE id = 7")
                .get(0);

        pipeline.withSource("version.after", mark).deploy();

        pipeline.eventually(() -> assertThat(pipeline.ledger(ledger -> ledger.entries(List.of("8", "9", "10")))
                        .keySet())
                .hasSize(3));
        pipeline.awaitNoLag();
        assertThat(pipeline.target().query("SELECT COUNT(*) FROM application")).containsExactly("3");
    }

    @Test
    void aPipelineWithoutASourceReadsATopicOfJson() throws Exception {
        TestPipeline pipeline = pipelines
                .create(Pipelines.creditContract())
                .fromTopic("foreign")
                .withTransform("field", "xml");
        Map<String, Object> broker =
                Map.of("bootstrap.servers", pipelines.stack().broker().address());
        String row = JsonMapper.shared().writeValueAsString(Map.of("id", 5, "xml", APPLICATIONS.document(5, 0)));
        try (var producer = new KafkaProducer<>(broker, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("foreign", "{\"id\":5}", row)).get();
        }

        assertThat(pipeline.xshred("deploy").out()).contains("-sink: created").doesNotContain("-source");

        pipeline.awaitNoLag();
        assertThat(pipeline.target().query("SELECT source_key, status FROM xshred_documents"))
                .containsExactly("5|loaded");
    }

    @Test
    void badSettingsAreAllNamedAndNothingIsDeployed() throws SQLException {
        TestPipeline pipeline = pipelines
                .create(Pipelines.creditContract())
                .withSource("xml.column", "xlm")
                .withTarget("deletes", "sometimes")
                .withTarget("target.shema", "a")
                .withTransform("max.depht", "5");

        Run run = pipeline.xshred("deploy");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err())
                .contains("source.xml.column: ", "target.deletes: ")
                .contains("Did you mean target.target.schema?", "Did you mean transform.max.depth?")
                .doesNotContain(SharedStack.PASSWORD, "xml.column: xml.column");
        assertThat(pipeline.connect().names()).isEmpty();
    }

    @Test
    void aCopyOfTheFileForAnotherTargetTakesNothingOverUnasked() throws SQLException {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        pipeline.write(1, 3, id -> APPLICATIONS.document(id, 0));
        pipeline.deploy().awaitLedger();

        pipeline.withTarget("target.schema", "staging");
        for (String command : List.of("deploy", "status", "replay", "remove")) {
            Run run = pipeline.xshred(command);
            assertThat(run.status()).as(command).isEqualTo(2);
            assertThat(run.err()).contains("-sink is deployed for postgresql://", ", schema staging.");
        }

        assertThat(pipeline.xshred("deploy", "--move").out()).contains("-sink: updated, running");
        pipeline.eventually(() -> assertThat(pipeline.target().query("SELECT COUNT(*) FROM staging.application"))
                .containsExactly("3"));
        assertThat(pipeline.xshred("remove").out()).contains("-source: removed", "-sink: removed");
        assertThat(pipeline.connect().names())
                .doesNotContain(pipeline.pipeline().sinkName());
        assertThat(pipeline.xshred("remove").out()).contains("-sink: not deployed");
    }

    @Test
    void aReferenceThatTheWorkerCannotResolveIsNamedAsSuch() throws SQLException {
        TestPipeline pipeline = pipelines
                .create(Pipelines.creditContract())
                .withTarget("connection.password", "${env:NO_SUCH_VARIABLE}");

        assertThat(pipeline.xshred("deploy").err()).contains("target.connection.password: the worker cannot resolve");
    }

    @Test
    void neitherValidationNorTheLogNorACommandQuotesThePasswordOfAMistypedUrl() throws SQLException {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        String address = pipeline.target().settings().toString();
        String password = "password=" + SharedStack.PASSWORD;
        List<String> urls = List.of(
                address + "&user=postgres&" + password,
                address + "?user=postgres;" + password,
                address + "?user=postgres&sslmode=disable?" + password,
                address.replace("postgresql", "sqlserver") + "?" + password);

        for (String url : urls) {
            for (ConnectorConfig connector : Connectors.of(pipeline.pipeline())) {
                assertThat(pipeline.connect()
                                .validate(connector.with("connection.url", url))
                                .problems()
                                .toString())
                        .contains("is malformed")
                        .doesNotContain(SharedStack.PASSWORD);
            }
            Run run = pipeline.xshred("status", "--target", url);
            assertThat(run.out() + run.err()).contains("is malformed").doesNotContain(SharedStack.PASSWORD);
        }
        assertThat(pipeline.xshred("status", "--target", address, "--user", "postgres;" + password)
                        .err())
                .contains("give each separately")
                .doesNotContain(SharedStack.PASSWORD);
    }

    @Test
    void connectItselfRefusesABadContractOrSetting() throws SQLException {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        ConnectorConfig sink = Connectors.sink(pipeline.pipeline());
        String contract = sink.config().get("transforms.shred.contract").replace("timestamptz", "timestamptx");

        for (String setting : List.of("contract", "transforms.shred.contract")) {
            assertThatThrownBy(() -> pipeline.connect().put(sink.with(setting, contract)))
                    .hasMessageContainingAll("400", "received_at", "timestamptz");
        }
        assertThatThrownBy(() -> pipeline.connect()
                        .put(Connectors.source(pipeline.pipeline()).with("errors.tolerance", "all")))
                .hasMessageContainingAll("400", "errors.tolerance");
        assertThat(pipeline.connect().names()).isEmpty();
    }

    private void assertTopicIsCompactedAndTakesLargeDocuments(TestPipeline pipeline) throws Exception {
        var topic = new ConfigResource(
                ConfigResource.Type.TOPIC, pipeline.pipeline().topic().name());
        try (Admin admin = Admin.create(
                Map.of("bootstrap.servers", pipelines.stack().broker().address()))) {
            Config config = admin.describeConfigs(List.of(topic)).all().get().get(topic);
            assertThat(config.get("cleanup.policy").value()).isEqualTo("compact");
            assertThat(Long.parseLong(config.get("max.message.bytes").value())).isGreaterThan(32L << 20);
        }
    }

    private static Contract withOneMoreColumn() {
        JsonNode contract =
                JsonMapper.shared().readTree(Pipelines.creditContract().json());
        ((ObjectNode) contract.at("/tables/application/columns"))
                .putObject("product_code")
                .put("from", "request/@product")
                .put("type", "text");
        return Contracts.load(contract.toString());
    }
}
