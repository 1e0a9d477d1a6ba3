package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.e2e.harness.Topics;
import dev.xshred.stack.LocalStack;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The source on a worker with exactly-once support, which takes a stack of its own. */
class ExactlyOnceIT {
    private static LocalStack stack;

    @RegisterExtension
    final Pipelines pipelines = new Pipelines(() -> stack);

    private final Topics topics = new Topics(stack);

    @BeforeAll
    static void startStack() {
        stack = LocalStack.start(
                SharedStack.options().withWorkerSettings(Map.of("exactly.once.source.support", "enabled")));
    }

    @AfterAll
    static void stopStack() {
        stack.close();
    }

    @Test
    void aKilledWorkerRepeatsNoRecordAndOffsetsCanBeReadSetAndReset() throws SQLException {
        TestPipeline pipeline = pipelines
                .create(Teams.CONTRACT)
                .withSource("exactly.once.support", "required")
                // A transaction that the kill leaves open holds the restart up until it times out.
                .withSource("producer.override.transaction.timeout.ms", "15000")
                .withSource("batch.max.rows", "5");
        pipeline.write(1, 600, id -> Teams.document(id, 0));
        pipeline.deploy();
        pipeline.eventually(() -> assertThat(pipeline.count(Status.LOADED)).isPositive());

        stack.worker().server().kill();
        assertThat(keys(pipeline)).as("records before the kill").hasSizeLessThan(600);
        stack.worker().server().start();
        pipeline.withSource("batch.max.rows", "500").deploy().awaitLedger();
        assertThat(keys(pipeline)).hasSize(600).doesNotHaveDuplicates();

        readsOnFromAnOffsetThatIsSet(pipeline);
        readsEverythingAgainAfterAReset(pipeline);
        pipeline.assertSameAsCleanRun();
    }

    private void readsOnFromAnOffsetThatIsSet(TestPipeline pipeline) throws SQLException {
        String source = pipeline.pipeline().sourceName();
        List<String> versions = pipeline.source().query("SELECT version FROM documents ORDER BY 1");
        pipeline.deployment().stop(source);
        JsonNode offsets = pipeline.connect().offsets(source);
        assertThat(offsets.at("/0/offset/version").asString()).isEqualTo(versions.get(599));

        ObjectNode offset = ((ObjectNode) offsets.at("/0/offset")).removeAll().put("format", 1);
        assertThatThrownBy(() -> pipeline.connect().setOffsets(source, offsets))
                .hasMessageContaining("An offset of XmlSourceConnector needs");
        offset.put("version", versions.get(589)).put("complete", true);
        pipeline.connect().setOffsets(source, offsets);
        pipeline.deployment().resume(source);

        pipeline.eventually(() -> assertThat(keys(pipeline)).hasSize(610));
    }

    private void readsEverythingAgainAfterAReset(TestPipeline pipeline) throws SQLException {
        String source = pipeline.pipeline().sourceName();
        pipeline.deployment().stop(source);
        pipeline.target().execute("TRUNCATE team, player, goal");

        pipeline.connect().resetOffsets(source);
        pipeline.deployment().resume(source);

        pipeline.awaitRows("SELECT COUNT(*) FROM team", "600");
        assertThat(keys(pipeline)).hasSize(1_210);
    }

    private List<String> keys(TestPipeline pipeline) {
        return topics.read(pipeline.topic()).stream().map(ConsumerRecord::key).toList();
    }
}
