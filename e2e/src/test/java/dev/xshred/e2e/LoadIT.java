package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.cli.Run;
import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.pipeline.demo.CreditApplications.Size;
import dev.xshred.pipeline.deploy.Lag;
import dev.xshred.stack.LocalBroker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code load} and {@code produce}, together with the connectors that follow them. */
class LoadIT {
    private static final CreditApplications APPLICATIONS = new CreditApplications(21, Size.SMALL);
    private static final int DOCUMENTS = 1_000;

    /** The writer leaves the rest alone, so only the load can have brought them. */
    private static final int CHANGING = 100;

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void aLoadUnderLiveWritesThenTheSyncFromItsMarkLeavesNoDifference() throws Exception {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        pipeline.write(1, DOCUMENTS, id -> APPLICATIONS.document(id, 0));
        assertThat(xshred("deploy", pipeline.file(), "--from-mark").err()).contains("has no high-water mark");

        AtomicBoolean writing = new AtomicBoolean(true);
        AtomicInteger commits = new AtomicInteger();
        FutureTask<Void> writer = new FutureTask<>(() -> write(pipeline, writing, commits));
        new Thread(writer).start();
        try {
            await().until(() -> commits.get() > 0);
            int before = commits.get();
            Run load = load(pipeline);
            assertThat(load.status()).as(load.err()).isZero();
            assertThat(commits.get()).isGreaterThan(before);
        } finally {
            writing.set(false);
        }
        writer.get();
        assertThat(xshred("verify", "-f", pipeline.file(), "--wait", 0).status())
                .as("before the sync")
                .isEqualTo(1);

        Run deploy = xshred("deploy", pipeline.file(), "--from-mark");
        assertThat(deploy.status()).as(deploy.err()).isZero();
        pipeline.awaitLedger();

        Run verify = xshred("verify", "-f", pipeline.file());
        assertThat(verify.status()).as(verify.out() + verify.err()).isZero();
        assertThat(recordsInTopic(pipeline)).isBetween(1L, 2L * CHANGING);
    }

    @Test
    void aPipelinesFileDrivesTheLoadAndItsMarkOutlastsAnotherDeploy() throws Exception {
        TestPipeline pipeline = pipelines.create(Pipelines.creditContract());
        pipeline.write(1, 10, id -> APPLICATIONS.document(id, 0));

        Run load = xshred("load", "-f", pipeline.file());
        assertThat(load.out())
                .as(load.err())
                .contains(
                        "10 loaded",
                        "mark is "
                                + pipeline.source()
                                        .query("SELECT MAX(version) FROM documents")
                                        .get(0) + "@");
        assertThat(xshred("deploy", pipeline.file(), "--from-mark").out()).contains("-source: created");

        assertThat(xshred("deploy", pipeline.file()).out()).contains("-source: unchanged");
    }

    /** Updates old rows and inserts new ones, in transactions of several statements. */
    private static Void write(TestPipeline pipeline, AtomicBoolean writing, AtomicInteger commits) throws SQLException {
        try (var table = pipeline.openSourceTable()) {
            for (int revision = 1; writing.get(); revision++) {
                long old = 1 + revision * 7L % CHANGING;
                for (long id : new long[] {old, DOCUMENTS + old}) {
                    table.put(Long.toString(id), Xml.of(APPLICATIONS.document(id, revision)));
                }
                table.commit();
                commits.incrementAndGet();
            }
        }
        return null;
    }

    private static Run load(TestPipeline pipeline) {
        String options =
                "--table documents --key-column id --xml-column xml --mode incrementing --version-column version";
        return xshred(Stream.concat(
                        Stream.of(
                                "load",
                                "--contract",
                                Pipelines.creditContract().json(),
                                "--pipeline",
                                pipeline.pipeline().name(),
                                "--source",
                                pipeline.source().settings().url(),
                                "--target",
                                pipeline.target().settings().url()),
                        Stream.of(options.split(" ")))
                .toArray());
    }

    private long recordsInTopic(TestPipeline pipeline) {
        var kafka = new Properties();
        kafka.put("bootstrap.servers", pipelines.stack().broker().address());
        return Lag.of(kafka, pipeline.pipeline().topic().name(), Map.of(), TestPipeline.PATIENCE).stream()
                .mapToLong(Lag::end)
                .sum();
    }

    @Test
    void producedRecordsPassThroughAStylesheetOnTheWorker(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("upper.xsl"), """
                <xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
                  <xsl:template match="o"><order id="{@n + 0}"><xsl:value-of select="upper-case(normalize-space())"/></order></xsl:template>
                </xsl:stylesheet>""");
        Path contract = Files.writeString(folder.resolve("c.json"), """
                {"xshred": 1, "xslt": "upper.xsl", "root": "/order", "tables": {"orders": {"key": "id", "columns": {
                  "id": {"from": "@id", "type": "int"}, "note": {"from": ".", "type": "text"}}}}}""");
        // The second is larger than a topic takes by default, the third fails the stylesheet, the fourth has the
        // first one's key, and the last is cut off.
        Path file = Files.writeString(
                folder.resolve("all.xml"),
                "<all><o n='1'>old</o><o n='2'>zoë" + " ".repeat(2 << 20) + "</o><o n='x'/><o n='1'>new</o><o");
        TestPipeline pipeline = pipelines.create(Contracts.load(contract)).fromTopic("produced");

        Run produce = xshred(
                "produce",
                "--bootstrap-server",
                pipelines.stack().broker().address(),
                "--topic",
                "produced",
                "--contract",
                contract,
                "--split",
                "/all/o",
                file);
        assertThat(produce.status()).as(produce.err()).isEqualTo(1);
        assertThat(produce.out()).contains("3 documents sent to produced, 2 not sent");
        pipeline.deploy().awaitNoLag();

        assertThat(pipeline.target().query("SELECT id, note FROM orders ORDER BY id"))
                .containsExactly("1|OLD", "2|ZOË");
        assertThat(pipeline.count(Status.REJECTED)).isEqualTo(3);
        assertThat(pipeline.target().query("SELECT source_key, code FROM xshred_findings ORDER BY 1"))
                .containsExactly("all.xml#3|xslt", "all.xml#4|duplicate_key", "all.xml#5|malformed");
    }

    @Test
    void aCarriedValueTravelsThroughTheTopic(@TempDir Path folder) throws Exception {
        Path contract = Files.writeString(folder.resolve("c.json"), """
        {"xshred": 1, "root": "/o", "tables": {"orders": {"key": "id", "columns": {
          "id": {"from": "@n", "type": "int"}, "day": {"from": "$source.day", "type": "text"}}}}}""");
        Path file =
                Files.writeString(folder.resolve("all.xml"), "<all><d on='007'><o n='1'/></d><d><o n='2'/></d></all>");
        TestPipeline pipeline = pipelines.create(Contracts.load(contract)).fromTopic("carried");

        Run produce = xshred(
                "produce",
                "--bootstrap-server",
                pipelines.stack().broker().address(),
                "--topic",
                "carried",
                "--contract",
                contract,
                "--split",
                "/all/d/o",
                "--carry",
                "day=../@on",
                file);
        assertThat(produce.status()).as(produce.err()).isZero();
        pipeline.deploy().awaitNoLag();

        assertThat(pipeline.target().query("SELECT id, day FROM orders ORDER BY id"))
                .containsExactly("1|007", "2|null");
    }

    @Test
    void aDocumentThatFitsNoRecordIsBookedAsRejected(@TempDir Path folder) throws Exception {
        Path contract = Files.writeString(folder.resolve("c.json"), """
        {"xshred": 1, "root": "/o", "tables": {"orders": {"key": "id", "columns": {
          "id": {"from": "@n", "type": "int"}}}}}""");
        // Random, so that compression does not help. The topic refuses the second and the last, the producer the third.
        Random random = new Random(1);
        int[] sizes = {1, 100_000, 900_000, 1, 100_000};
        for (int i = 0; i < sizes.length; i++) {
            byte[] noise = new byte[sizes[i]];
            random.nextBytes(noise);
            Files.writeString(
                    folder.resolve(i + ".xml"),
                    "<o n='" + i + "'>" + Base64.getEncoder().encodeToString(noise) + "</o>");
        }
        Path client = Files.writeString(folder.resolve("client.properties"), "max.request.size=1000000");
        LocalBroker broker = pipelines.stack().broker();
        broker.createTopic("narrow", 1, Map.of("max.message.bytes", "50000"));
        TestPipeline pipeline = pipelines.create(Contracts.load(contract)).fromTopic("narrow");

        Run produce = xshred(
                "produce",
                "--bootstrap-server",
                broker.address(),
                "--command-config",
                client,
                "--topic",
                "narrow",
                "--contract",
                contract,
                folder);
        assertThat(produce.status()).as(produce.err()).isEqualTo(1);
        assertThat(produce.out()).contains("2 documents sent to narrow, 3 not sent");
        pipeline.deploy().awaitNoLag();

        assertThat(pipeline.target().query("SELECT id FROM orders ORDER BY id")).containsExactly("0", "3");
        assertThat(pipeline.target().query("SELECT source_key, code FROM xshred_findings ORDER BY 1"))
                .containsExactly("1|record_too_large", "2|record_too_large", "4|record_too_large");
    }

    private static Run xshred(Object... arguments) {
        return Run.with(Map.of(SharedStack.PASSWORD_VARIABLE, SharedStack.PASSWORD), new byte[0], arguments);
    }
}
