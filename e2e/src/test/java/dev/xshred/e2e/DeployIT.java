package dev.xshred.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.deploy.Connectors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** {@code deploy} is all or nothing, at any size. The broker and the worker have Kafka's default limits. */
class DeployIT {
    private static final String SCHEMA = "<schema xmlns='http://www.w3.org/2001/XMLSchema'>%s</schema>";

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @TempDir
    Path folder;

    @Test
    void aContractOfFiveMegabytesDeploysWithItsSchemaAndStylesheet() throws Exception {
        Contract contract = Contracts.load(largeContract());
        assertThat(contract.json().length()).isGreaterThan(5_000_000);
        assertThat(contract.json().length() / gzipped(contract.json()))
                .as("how well it compresses; one inferred from FpML shrinks to a twelfth")
                .isLessThan(12);
        for (String file : List.of("deal.xsd", "parts/id.xsd", "same.xsl")) {
            Files.delete(folder.resolve(file));
        }
        TestPipeline pipeline = pipelines.create(contract);
        pipeline.write(1, 3, id -> "<deal id='" + (id == 2 ? "two" : id) + "'/>");

        assertThat(pipeline.xshred("deploy").out()).contains("-source: created, running", "-sink: created, running");

        pipeline.awaitLedger();
        pipeline.awaitRows("SELECT id FROM deal ORDER BY 1", "1", "3");
        pipeline.awaitRows("SELECT DISTINCT source_key FROM xshred_findings WHERE code = 'schema'", "2");
        Contract stored = Contracts.load(
                pipeline.target().query("SELECT contract FROM xshred_contracts").get(0));
        assertThat(stored.fingerprint()).isEqualTo(contract.fingerprint());
        assertThat(pipeline.xshred("status").out())
                .contains("2 loaded, 1 rejected")
                .doesNotContain("another contract");
        assertThat(pipeline.xshred("replay").out()).contains("from the start");
        assertThat(pipeline.xshred("deploy").out()).contains("-sink: unchanged, running");
    }

    @Test
    void incrementingModeWithoutAVersionColumnIsRefused() throws Exception {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT).withSource("version.column", "");

        assertThat(pipeline.xshred("deploy").err())
                .contains("nothing was deployed", "source.version.column", "the key column itself");
    }

    @Test
    void aContractThatCannotFitIsRefusedAndThenDeploysFromAFileOnTheWorkers() throws Exception {
        byte[] noise = new byte[800_000];
        new Random(1).nextBytes(noise);
        TestPipeline pipeline = pipelines.create(described(Base64.getEncoder().encodeToString(noise)));
        pipeline.write(1, 3, id -> Teams.document(id, 0));

        Run refused = pipeline.xshred("deploy");

        assertThat(refused.status()).isEqualTo(2);
        assertThat(refused.err()).contains("nothing was deployed", "Connect stores at most", "on every worker");
        assertThat(pipeline.connect().names()).isEmpty();

        Path copy = Files.writeString(folder.resolve("copy.json"), Teams.CONTRACT.json());
        assertThat(pipeline.withTransform("contract", copy.toString())
                        .xshred("deploy")
                        .err())
                .contains("the worker's copy of the contract");
        Files.writeString(copy, pipeline.pipeline().contract().members().get(0).json());
        assertThat(pipeline.xshred("deploy").out()).contains("-sink: created, running");
        pipeline.awaitLedger();
    }

    @Test
    void theLargestContractThatIsLetThroughFitsEveryTasksRecord() throws Exception {
        byte[] noise = new byte[761_000];
        new Random(1).nextBytes(noise);
        TestPipeline pipeline = pipelines.create(described(Base64.getEncoder().encodeToString(noise)));
        assertThat(JsonMapper.shared()
                        .writeValueAsBytes(Connectors.sink(pipeline.pipeline()).config())
                        .length)
                .isGreaterThan(1_035_000);

        assertThat(pipeline.xshred("deploy").out()).contains("-sink: created, running");
    }

    @Test
    void aSourceThatConnectCannotStoreLeavesNoSink() throws SQLException {
        TestPipeline pipeline =
                pipelines.create(Teams.CONTRACT).withSource("producer.override.client.id", "x".repeat(1 << 20));

        Run run = pipeline.xshred("deploy");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("answered 500", "-source is not deployed", "-sink is not deployed");
        assertThat(pipeline.connect().names()).isEmpty();
    }

    @Test
    void aSinkThatFailsToStartLeavesNoSource() throws SQLException {
        TestPipeline pipeline = failingAtStart(pipelines.create(Teams.CONTRACT));

        Run run = pipeline.xshred("deploy");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("-sink has failed", "-source is not deployed", "-sink is not deployed");
        assertThat(pipeline.connect().names()).isEmpty();
    }

    @Test
    void aFailedUpdatePutsBothConnectorsBackAndTheyGoOn() throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        // As the first release deployed it, with the contract twice.
        ConnectorConfig source = Connectors.source(pipeline.pipeline());
        ConnectorConfig sink = Connectors.sink(pipeline.pipeline()).with("contract", Teams.CONTRACT.json());
        pipeline.connect().put(source);
        pipeline.connect().put(sink);
        pipeline.write(1, 3, id -> Teams.document(id, 0));
        pipeline.awaitLedger();
        assertThat(pipeline.xshred("replay").out()).contains("from the start");

        Run run = failingAtStart(pipeline)
                .withSource("producer.override.linger.ms", "5")
                .xshred("deploy");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains("-sink has its former settings", "-source has its former settings");
        assertThat(pipeline.connect().config(source.name())).contains(source.config());
        assertThat(pipeline.connect().config(sink.name())).contains(sink.config());
        pipeline.deployment().awaitStarted(sink.name());
        pipeline.write(4, 6, id -> Teams.document(id, 0));
        pipeline.awaitLedger();
    }

    /** Validation passes, but one broker cannot hold the three copies that a dead letter queue has by default. */
    private static TestPipeline failingAtStart(TestPipeline pipeline) {
        return pipeline.withTarget("errors.tolerance", "all")
                .withTarget("errors.deadletterqueue.topic.name", pipeline.name() + "-dead");
    }

    private static Contract described(String description) {
        return Contracts.load(JsonMapper.shared()
                .readTree(Teams.CONTRACT.json())
                .asObject()
                .put("description", description)
                .toString());
    }

    /** Like an inferred one: long paths over a vocabulary, with names made of their steps. */
    private Path largeContract() throws IOException {
        Files.createDirectory(folder.resolve("parts"));
        Files.writeString(folder.resolve("deal.xsd"), SCHEMA.formatted("<include schemaLocation='parts/id.xsd'/>"));
        Files.writeString(
                folder.resolve("parts/id.xsd"),
                SCHEMA.formatted(
                        "<element name='deal'><complexType><attribute name='id' type='int'/></complexType></element>"));
        Files.writeString(folder.resolve("same.xsl"), """
                <stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
                <template match="/"><copy-of select="."/></template></stylesheet>""");
        ObjectNode contract = JsonMapper.shared().readTree("""
                {"xshred": 1, "root": "/deal", "xsd": "deal.xsd", "xslt": "same.xsl",
                 "tables": {"deal": {"key": "id", "columns": {"id": {"from": "@id", "type": "int"}}}}}""").asObject();
        Random random = new Random(1);
        List<String> words = Stream.generate(() -> word(random)).limit(400).toList();
        for (int table = 0; table < 130; table++) {
            ObjectNode columns = contract.withObjectProperty("tables")
                    .putObject("part" + table)
                    .put("parent", "deal")
                    .put("rows", "part" + table)
                    .put("key", "ref")
                    .putObject("columns");
            columns.putObject("ref").put("from", "@ref").put("type", "int");
            String[] steps = new String[6];
            for (int column = 0; column < 250; column++) {
                for (int step = column % 50 == 0 ? 0 : column % 6 == 0 ? 4 : 5; step < steps.length; step++) {
                    steps[step] = words.get(random.nextInt(words.size()));
                }
                String name = Stream.of(steps).map(step -> step.substring(0, 8)).collect(Collectors.joining("_"));
                columns.putObject(name).put("from", String.join("/", steps)).put("type", "text(100)");
            }
        }
        return Files.writeString(folder.resolve("deal.json"), contract.toString());
    }

    private static String word(Random random) {
        return random.ints(10 + random.nextInt(12), 'a', 'z' + 1)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    private static int gzipped(String text) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(text.getBytes(UTF_8));
        }
        return packed.size();
    }
}
