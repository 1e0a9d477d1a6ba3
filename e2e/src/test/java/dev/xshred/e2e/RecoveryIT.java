package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Status;
import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.Relay;
import dev.xshred.e2e.harness.Scenario;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.e2e.harness.Topics;
import dev.xshred.e2e.harness.Witness;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens around a pipeline in the years that it runs. */
class RecoveryIT {
    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    private final Topics topics = new Topics(pipelines.stack());

    @Scenario
    @ParameterizedTest
    @ValueSource(strings = {"incrementing", "timestamp"})
    void aSourceTransactionThatCommitsAfterLaterOnesIsNotSkipped(String mode) throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT).withSource("mode", mode);
        if (mode.equals("timestamp")) {
            pipeline.source().execute("ALTER TABLE documents ADD changed timestamptz NOT NULL DEFAULT now()");
            // The rows of one transaction share a time, so pages of seven end within ties.
            pipeline.withSource("version.column", "changed")
                    .withSource("source.columns", "id,version")
                    .withSource("batch.max.rows", "7");
        }
        load(pipeline, 1, 20, 0);

        try (Connection slow = pipeline.source().settings().open();
                Statement statement = slow.createStatement()) {
            slow.setAutoCommit(false);
            ResultSet process = statement.executeQuery("INSERT INTO documents (id, xml) VALUES (21, $$"
                    + Teams.document(21, 0) + "$$) RETURNING pg_backend_pid()");
            process.next();
            String report = "the transaction of process " + process.getInt(1) + " ";
            pipeline.write(22, 40, id -> Teams.document(id, 0));
            pipeline.eventually(() ->
                    assertThat(pipelines.log().contains(report)).as(report).isTrue());
            slow.commit();
        }
        pipeline.awaitLedger();

        assertThat(pipeline.count(Status.LOADED)).isEqualTo(40);
        pipeline.assertSameAsCleanRun();
    }

    @Scenario
    @Test
    void aTargetRestoredFromAnEarlierCopyCatchesUpByItself() throws SQLException, IOException {
        try (var relay = new Relay(pipelines)) {
            TestPipeline pipeline = relay.carry(pipelines.create(Teams.CONTRACT));
            String target = pipeline.target().name();
            var server = new Database(
                    "postgres",
                    new ConnectionSettings(pipelines.stack().postgres().url("postgres"), null, null));
            load(pipeline, 1, 50, 0);
            relay.cut();
            server.execute("CREATE DATABASE " + target + "_copy TEMPLATE " + target);
            relay.restore();
            load(pipeline, 26, 100, 1);

            relay.cut();
            server.execute("DROP DATABASE " + target + " WITH (FORCE)");
            server.execute("ALTER DATABASE " + target + "_copy RENAME TO " + target);
            assertThat(pipeline.count(Status.LOADED)).isEqualTo(50);
            relay.restore();

            pipeline.awaitLedger();
            pipeline.assertSameAsCleanRun();
        }
    }

    @Scenario
    @Test
    void aTopicRecreatedUnderRunningTasksIsReadFromItsStart() throws Exception {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        load(pipeline, 1, 100, 0);

        recreateAndFill(pipeline, 20);

        pipeline.awaitLedger();
        pipeline.assertSameAsCleanRun();
    }

    @Scenario
    @ParameterizedTest
    @ValueSource(strings = {"stopped", "paused"})
    void aRecreatedTopicThatHasOutgrownTheOffsetsIsReadFromItsStart(String state) throws Exception {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        String sink = pipeline.pipeline().sinkName();
        load(pipeline, 1, 30, 0);
        if (state.equals("stopped")) {
            pipeline.deployment().stop(sink);
        } else {
            pipeline.connect().pause(sink);
            // The sink takes it that no topic is replaced within a second of its last record.
            await().atMost(TestPipeline.PATIENCE)
                    .during(Duration.ofSeconds(2))
                    .until(() -> pipeline.connect().status(sink).orElseThrow().tasks().stream()
                            .allMatch(task -> task.state().equals("PAUSED")));
        }

        recreateAndFill(pipeline, 200);
        pipeline.deployment().resume(sink);

        pipeline.awaitLedger();
        pipeline.assertSameAsCleanRun();
    }

    @Scenario
    @Test
    void versionsInAddedPartitionsAreNotOvertakenByOlderOnes() throws Exception {
        TestPipeline pipeline =
                pipelines.create(Teams.CONTRACT).withTarget("consumer.override.metadata.max.age.ms", "500");
        String source = pipeline.pipeline().sourceName();
        String sink = pipeline.pipeline().sinkName();
        load(pipeline, 1, 60, 0);
        Witness witness = Witness.of(pipeline);

        pipeline.deployment().stop(source);
        topics.growTo(pipeline.topic(), 5);
        pipeline.deployment().resume(source);
        load(pipeline, 1, 60, 1);
        pipeline.awaitRows("SELECT COUNT(DISTINCT seen_partition) FROM xshred_documents", "5");

        // As if the old partitions had lagged: their versions arrive after those in the new ones.
        pipeline.deployment().stop(sink);
        pipeline.connect().setSinkOffsets(sink, pipeline.topic(), Map.of(0, 0L, 1, 0L, 2, 0L));
        pipeline.deployment().resume(sink);
        pipeline.awaitNoLag();

        pipeline.assertSameAsCleanRun();
        witness.assertNoDocumentWasPartialOrWentBack();
    }

    @Scenario
    @Test
    void aRecordThatAReplacedSourceTaskSendsLateChangesNothing() throws Exception {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);
        load(pipeline, 1, 10, 0);
        List<ConsumerRecord<String, String>> stale = topics.read(pipeline.topic());
        load(pipeline, 1, 10, 1);

        topics.send(stale.stream()
                .map(old -> new ProducerRecord<>(old.topic(), old.partition(), old.key(), old.value(), old.headers()))
                .toList());
        pipeline.awaitNoLag();

        pipeline.assertSameAsCleanRun();
    }

    private static void load(TestPipeline pipeline, long first, long last, int revision) throws SQLException {
        pipeline.write(first, last, id -> Teams.document(id, revision));
        pipeline.deploy().awaitLedger();
    }

    /** The source is stopped meanwhile, or its producer would have the topic made with the broker's defaults. */
    private void recreateAndFill(TestPipeline pipeline, int documents) throws Exception {
        String source = pipeline.pipeline().sourceName();
        pipeline.deployment().stop(source);
        topics.recreate(pipeline.topic(), 3);
        pipeline.write(1, documents, id -> Teams.document(id, 1));
        pipeline.deployment().resume(source);
        pipeline.eventually(
                () -> assertThat(topics.read(pipeline.topic()).size()).isGreaterThanOrEqualTo(documents));
    }
}
