package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.cli.Run;
import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Debezium;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.document.Limits;
import dev.xshred.pipeline.demo.DemoSource;
import dev.xshred.pipeline.deploy.Connectors;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Large and hostile documents, on a worker whose heap is 512 MB and which exits if that runs out. */
class LimitsIT {
    private static final int MEGABYTE = 1 << 20;

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void largeDocumentsLoadUnderTheDocumentedSetUpsOfThePollerAndDebezium() throws SQLException {
        TestPipeline polled = pipelines.create(Teams.CONTRACT);
        TestPipeline captured =
                pipelines.create(Teams.CONTRACT, DemoSource.Storage.TEXT, polled.source(), pipelines.newDatabase());
        polled.write(1, Teams.padded(1, 0, 2 * MEGABYTE));
        polled.write(2, Teams.padded(2, 0, 20 * MEGABYTE));
        polled.write(3, 10, id -> Teams.document(id, 0));

        polled.deploy();
        awaitEntries(polled, 10);
        polled.undeploy();
        new Debezium(captured).deploy();
        awaitEntries(captured, 10);
        captured.undeploy();

        assertThat(polled.count(Status.LOADED)).isEqualTo(10);
        Map<String, List<String>> clean = polled.cleanRun();
        polled.assertTablesAre(clean);
        captured.assertTablesAre(clean);
    }

    @Test
    void aDocumentTooLargeForTheProducerIsBookedAndRepairLoadsIt() throws SQLException, IOException {
        TestPipeline pipeline = pipelines
                .create(Teams.CONTRACT)
                .withSource("producer.override.max.request.size", Integer.toString(MEGABYTE));
        pipeline.write(1, 10, id -> id == 5 ? Teams.padded(id, 0, 2 * MEGABYTE) : Teams.document(id, 0));

        pipeline.deploy().awaitLedger();

        assertThat(findings(pipeline)).singleElement().asString().startsWith("5|record_too_large|");
        assertThat(pipeline.count(Status.LOADED)).isEqualTo(9);
        Run repair = Run.xshred(
                "verify",
                "--repair",
                "--contract=" + Teams.CONTRACT.json(),
                "--pipeline=" + pipeline.name(),
                "--target=" + pipeline.target().settings().url(),
                "--source=" + pipeline.source().settings().url(),
                "--table=documents",
                "--key-column=id",
                "--xml-column=xml");
        assertThat(pipeline.count(Status.LOADED))
                .as(repair.out() + repair.err())
                .isEqualTo(10);
        pipeline.assertSameAsCleanRun();
    }

    @Test
    void documentsPastEachLimitAreRejectedAndTheOthersLoad() throws SQLException {
        int limit = Limits.DEFAULT.documentBytes();
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        List<String> hostile = List.of(
                holding("<a/>".repeat(limit / 4)),
                holding("<a/>".repeat(limit / 4 + 10_000)),
                holding("<a>".repeat(1_000_000) + "</a>".repeat(1_000_000)),
                holding(numbered("<player id='%d'/>", 150_000)),
                holding("<name/>".repeat(4_000_000)),
                holding("<a " + numbered("a%d='' ", 20_000) + "/>"),
                "<!DOCTYPE team [<!ENTITY e0 'ha'>" + laughs() + "]>" + holding("<name>&e12;</name>"),
                "<!DOCTYPE team [<!ENTITY e '" + "x".repeat(MEGABYTE) + "'>]>"
                        + holding("<name>" + "&e;".repeat(5_000) + "</name>"));
        pipeline.write(1, 8, id -> hostile.get((int) id - 1));
        pipeline.write(9, 20, id -> Teams.document(id, 0));

        // The source lets the first through to the transform, and holds the second back itself.
        pipeline.connect()
                .put(Connectors.source(pipeline.pipeline())
                        .with("max.document.bytes", Integer.toString(limit + 10_000)));
        pipeline.connect().put(Connectors.sink(pipeline.pipeline()));
        awaitEntries(pipeline, 20);

        assertThat(findings(pipeline))
                .zipSatisfy(
                        List.of(
                                "1\\|limit\\|.*33554432 bytes.*",
                                "2\\|limit\\|.*33564432.*",
                                "3\\|limit\\|.*1000 levels.*",
                                "4\\|limit\\|.*more rows.*",
                                "5\\|limit\\|.*more memory.*",
                                "6\\|limit\\|.*attributes.*",
                                "7\\|limit\\|.*10000 expansions.*",
                                "8\\|limit\\|.*more memory.*"),
                        (finding, pattern) -> assertThat(finding).matches(pattern));
        pipeline.source().execute("DELETE FROM documents WHERE id <= 8");
        pipeline.assertSameAsCleanRun();
    }

    @Test
    void noExternalEntityIsOpened(@TempDir Path folder) throws SQLException, IOException {
        Path file = Files.writeString(folder.resolve("outside.txt"), "from outside");
        try (var listener = ServerSocketChannel.open()) {
            listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .configureBlocking(false);
            String url = "http://127.0.0.1:" + listener.socket().getLocalPort() + "/";
            List<String> documents = List.of(
                    "<!DOCTYPE team [<!ENTITY e SYSTEM '" + file.toUri() + "'>]>" + holding("<name>&e;</name>"),
                    "<!DOCTYPE team [<!ENTITY e SYSTEM '" + url + "'>]>" + holding("<name>&e;</name>"),
                    "<!DOCTYPE team [<!ENTITY % e SYSTEM '" + url + "'> %e;]>" + holding("<name>&inner;</name>"),
                    "<!DOCTYPE team SYSTEM '" + url + "'>" + Teams.document(4, 0));
            TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
            pipeline.write(1, 4, id -> documents.get((int) id - 1));

            pipeline.deploy().awaitLedger();

            assertThat(listener.accept()).as("a connection to the listener").isNull();
            assertThat(pipeline.count(Status.REJECTED)).isEqualTo(3);
            assertThat(pipeline.target().query("SELECT team_id FROM team")).containsExactly("4");
            pipeline.assertSameAsCleanRun();
        }
    }

    /** Unlike {@link TestPipeline#awaitLedger}, this does not read the documents again and again. */
    private static void awaitEntries(TestPipeline pipeline, long entries) {
        pipeline.eventually(() -> assertThat(pipeline.count(Status.LOADED) + pipeline.count(Status.REJECTED))
                .isEqualTo(entries));
    }

    private static List<String> findings(TestPipeline pipeline) throws SQLException {
        return pipeline.target().query("SELECT source_key, code, message FROM xshred_findings ORDER BY 1");
    }

    private static String holding(String content) {
        return "<team id='1' revision='0' note='" + Teams.SECRET + "'>" + content + "</team>";
    }

    private static String numbered(String pattern, int count) {
        return IntStream.range(0, count).mapToObj(pattern::formatted).collect(Collectors.joining());
    }

    private static String laughs() {
        return IntStream.rangeClosed(1, 12)
                .mapToObj(level -> "<!ENTITY e" + level + " '" + ("&e" + (level - 1) + ";").repeat(10) + "'>")
                .collect(Collectors.joining());
    }
}
