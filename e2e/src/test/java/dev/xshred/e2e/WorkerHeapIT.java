package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.engine.Contracts;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Legal documents that together far outgrow the worker's 512 MB, which exits if that runs out. Each case is first
 * loaded as it arrives, and then replayed, when the whole topic is there to be fetched at once. {@code -Dheap.scale=5}
 * multiplies the number of documents.
 */
class WorkerHeapIT {
    private static final int SCALE = Integer.getInteger("heap.scale", 1);
    private static final String CONTRACT = """
            {"xshred": 1, "root": "/r", "tables": {
              "r": {"key": "id", "columns": {
                "id": {"from": "@id", "type": "int"}, "body": {"from": "body", "type": "text"}}},
              "i": {"parent": "r", "rows": "i", "key": ["id", "n"], "columns": {
                "n": {"from": "position()", "type": "int"}, "v": {%s}}}}}""";
    private static final String PLAIN = "\"from\": \"@a\", \"type\": \"int\"";

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void aLongTextInEveryRowIsPastTheLimitOnValues() throws SQLException {
        TestPipeline pipeline = filled(
                "\"from\": \"../note\", \"type\": \"text\"",
                1,
                "<note> " + "x".repeat(30_000) + " </note>" + "<i/>".repeat(30_000));

        pipeline.deploy().awaitLedger();

        assertThat(pipeline.target().query("SELECT code FROM xshred_findings")).containsExactly("limit");
    }

    @Test
    void documentsThatCompressWell() throws SQLException {
        int count = 120 * SCALE;
        loadAndReplay(count, 1, filled(PLAIN, count, "<i a='1'/><unread>" + "x".repeat(2 << 20) + "</unread>"));
    }

    @Test
    void documentsOfManyIdenticalRows() throws SQLException {
        int count = 60 * SCALE;
        loadAndReplay(count, 20_000, filled(PLAIN, count, "<i a='1'/>".repeat(20_000)));
    }

    @Test
    void documentsOfMappedText() throws SQLException {
        int count = Math.min(12, 4 * SCALE);
        int length = 25 << 20;
        TestPipeline pipeline = filled(PLAIN, count, "<i a='1'/><body>" + "x".repeat(length) + "</body>");

        loadAndReplay(count, 1, pipeline);

        assertThat(pipeline.target().query("SELECT DISTINCT length(body) FROM r"))
                .containsExactly(Integer.toString(length));
    }

    @Test
    void threePipelinesWithDocumentsOfNearlyTheMostRows() throws SQLException {
        int count = 2 * SCALE;
        String rows = "<i a='1'/>".repeat(99_000);
        loadAndReplay(
                count, 99_000, filled(PLAIN, count, rows), filled(PLAIN, count, rows), filled(PLAIN, count, rows));
    }

    @Test
    void aShareOfTheSumOverEveryRow() throws SQLException {
        TestPipeline pipeline = filled(
                "\"expr\": \"{@a} / SUM({../i/@a})\", \"type\": \"decimal(9,8)\"", 1, "<i a='1'/>".repeat(80_000));

        loadAndReplay(1, 80_000, pipeline);

        assertThat(pipeline.target().query("SELECT DISTINCT v FROM i")).containsExactly("0.00001250");
    }

    @Test
    void aDocumentLimitThatTheHeapCannotTakeIsRefused() throws SQLException {
        TestPipeline pipeline = filled(PLAIN, 1, "").with("max.document.bytes", 200 << 20);

        assertThatThrownBy(pipeline::deploy)
                .hasMessageContaining("need a heap of")
                .hasMessageContaining("-Xmx");
        assertThat(pipeline.connect().names()).noneMatch(name -> name.startsWith(pipeline.name() + "-"));
    }

    private TestPipeline filled(String column, int documents, String content) throws SQLException {
        TestPipeline pipeline =
                pipelines.create(Contracts.load(CONTRACT.formatted(column))).withTarget("tasks.max", "3");
        for (int id = 1; id <= documents; id++) {
            pipeline.write(id, "<r id='" + id + "'>" + content + "</r>");
        }
        return pipeline;
    }

    private static void loadAndReplay(int documents, int rowsEach, TestPipeline... all) throws SQLException {
        Stream.of(all).forEach(TestPipeline::deploy);
        for (TestPipeline pipeline : all) {
            pipeline.eventually(() -> assertThat(pipeline.count(Status.LOADED)).isEqualTo(documents));
        }
        for (TestPipeline pipeline : all) {
            pipeline.replay();
            assertThat(pipeline.count(Status.LOADED)).isEqualTo(documents);
            assertThat(pipeline.target().query("SELECT count(*) FROM i"))
                    .containsExactly(Long.toString((long) documents * rowsEach));
        }
    }
}
