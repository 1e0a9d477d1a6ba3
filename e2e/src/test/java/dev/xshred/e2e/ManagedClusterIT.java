package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Debezium;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Scenario;
import dev.xshred.e2e.harness.SchemaRegistry;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.stack.LocalStack;
import dev.xshred.stack.StackOptions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** Workers that allow no override of a client's settings, and have Apicurio's Avro converter. */
class ManagedClusterIT {
    private static final Map<String, String> SETTINGS =
            Map.of("connector.client.config.override.policy", "None", "producer.max.request.size", "34603008");

    private static LocalStack stack;

    @RegisterExtension
    final Pipelines pipelines = new Pipelines(() -> stack);

    @BeforeAll
    static void startStack() {
        stack = start(Map.of(
                "consumer.isolation.level",
                "read_committed",
                "consumer.allow.auto.create.topics",
                "false",
                "plugin.discovery",
                "only_scan"));
    }

    private static LocalStack start(Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.putAll(more);
        StackOptions usual = SharedStack.options();
        return LocalStack.start(usual.withWorkerSettings(settings)
                .withMorePlugins(
                        Stream.concat(usual.morePlugins().stream(), Stream.of(Path.of("avro", "target", "plugins")))
                                .toList()));
    }

    @AfterAll
    static void stopStack() {
        stack.close();
    }

    @Scenario
    @Test
    void deploySaysWhatToDoAndThenRunsOnTheWorkersOwnSettings() throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        pipeline.write(1, 5, id -> Teams.padded(id, 0, 2_000_000));
        assertThat(pipeline.xshred("deploy").err()).contains("target.worker.isolation.level");

        assertThat(onTheWorkersSettings(pipeline)
                        .withSource("worker.max.request.size", "34603008")
                        .xshred("deploy")
                        .status())
                .isZero();

        pipeline.awaitRows("SELECT COUNT(*) FROM team", "5");
    }

    @Scenario
    @ParameterizedTest
    @CsvSource({
        "read_uncommitted, consumer.isolation.level=read_committed",
        "read_committed, consumer.allow.auto.create.topics=false"
    })
    void aWorkerThatLacksASafeSettingFailsTheSink(String level, String lacking) throws Exception {
        try (LocalStack careless = start(Map.of("consumer.isolation.level", level))) {
            TestPipeline pipeline = onTheWorkersSettings(
                    new Pipelines(() -> careless).create(Teams.CONTRACT).fromTopic("teams"));

            assertThat(pipeline.xshred("deploy").err()).contains("Set " + lacking);
        }
    }

    @Scenario
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void avroIsNamedAsSuchAndThenReadThroughItsConverter(boolean namesSchemaInHeader) throws Exception {
        try (SchemaRegistry registry = new SchemaRegistry()) {
            Map<String, String> avro = new HashMap<>();
            JsonMapper.shared()
                    .readTree(Path.of("..", "docs", "examples", "avro-apicurio.json"))
                    .forEachEntry((key, value) ->
                            avro.put(key, value.asString().replace("registry:8080", registry.address())));
            Stream.of("key", "value")
                    .forEach(part -> avro.put(
                            part + ".converter.apicurio.registry.headers.enabled",
                            Boolean.toString(namesSchemaInHeader)));
            TestPipeline pipeline =
                    onTheWorkersSettings(pipelines.create(Teams.CONTRACT)).withTarget("deletes", "apply");
            pipeline.write(1, 5, id -> Teams.document(id, 0));
            new Debezium(pipeline).without("producer.override").with(avro).deploy();
            pipeline.eventually(
                    () -> assertThat(pipeline.count(Status.REJECTED)).isEqualTo(5));
            pipeline.awaitRows("SELECT COUNT(*) FROM xshred_findings WHERE message LIKE '%schema registry%'", "5");

            avro.forEach(pipeline::withTarget);
            assertThat(pipeline.xshred("deploy").status()).isZero();
            pipeline.replay();
            pipeline.write(2, Teams.document(2, 1));
            pipeline.source().execute("DELETE FROM documents WHERE id = 3");

            pipeline.awaitRows("SELECT team_id, revision FROM team ORDER BY 1", "1|0", "2|1", "4|0", "5|0");
            pipeline.awaitRows("SELECT source_key FROM xshred_documents WHERE status <> 'loaded'", "3");
            pipeline.undeploy();
        }
    }

    private static TestPipeline onTheWorkersSettings(TestPipeline pipeline) {
        return pipeline.withTarget("worker.isolation.level", "read_committed");
    }
}
