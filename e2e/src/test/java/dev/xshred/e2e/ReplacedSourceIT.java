package dev.xshred.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.e2e.harness.Database;
import dev.xshred.e2e.harness.Pipelines;
import dev.xshred.e2e.harness.SharedStack;
import dev.xshred.e2e.harness.Teams;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.e2e.harness.Topics;
import dev.xshred.stack.LocalStack;
import dev.xshred.stack.LocalWorker;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A worker freezes with a page on its way from the source, and wakes after another has sent a newer version. */
class ReplacedSourceIT {
    private static final String OLD = Teams.document(1, 1);
    private static final String CURRENT = Teams.document(1, 2);

    @RegisterExtension
    final Pipelines pipelines = new Pipelines();

    @Test
    void theTopicEndsWithTheCurrentVersion() throws SQLException {
        TestPipeline pipeline = pipelines.create(Teams.CONTRACT);

        replaceAndWake(pipeline, pipelines.stack());

        until(() -> assertThat(documents(pipeline, pipelines.stack())).containsExactly(CURRENT, OLD, CURRENT));
    }

    @Test
    void withExactlyOnceSupportTheBrokersRefuseTheOldVersion() throws SQLException {
        try (LocalStack stack = LocalStack.start(
                SharedStack.options().withWorkerSettings(Map.of("exactly.once.source.support", "enabled")))) {
            TestPipeline pipeline = new Pipelines(() -> stack).create(Teams.CONTRACT);

            LocalWorker woken = replaceAndWake(pipeline, stack);

            until(() -> assertThat(woken.server().log()).containsPattern("ProducerFenced|InvalidProducerEpoch"));
            assertThat(documents(pipeline, stack)).containsExactly(CURRENT);
            pipeline.eventually(pipeline.deployment()::requireNoFailure);
        }
    }

    /** @return the worker that was frozen */
    private static LocalWorker replaceAndWake(TestPipeline pipeline, LocalStack stack) throws SQLException {
        stack.addWorker();
        Database source = pipeline.source();
        source.execute("""
                CREATE FUNCTION held(doc text) RETURNS text STABLE LANGUAGE plpgsql
                AS $$ BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN doc; END $$""");
        pipeline.write(1, OLD);
        // A single full run, so that no task comes to the row again by itself.
        pipeline.withSource("table", "")
                .withSource("query", "SELECT id, held(xml) AS xml FROM documents")
                .withSource("mode", "full")
                .withSource("version.column", "");

        LocalWorker frozen;
        try (Connection blocker = source.settings().open();
                Statement statement = blocker.createStatement()) {
            statement.execute("SELECT pg_advisory_lock(1)");
            pipeline.deployment().applyAndAwait();
            until(() -> assertThat(source.query("SELECT pid FROM pg_stat_activity"
                            + " WHERE datname = current_database() AND wait_event = 'advisory'"))
                    .hasSize(1));
            pipeline.write(1, CURRENT);
            frozen = workerOf(pipeline, stack);
            frozen.server().pause();
        }
        try {
            String connector = '"' + pipeline.pipeline().sourceName() + '"';
            until(() -> assertThat(new Topics(stack).read("connect-offsets"))
                    .as("the successor has ended the run, and stored its offset")
                    .anyMatch(offset -> offset.key().contains(connector)));
        } finally {
            frozen.server().resume();
        }
        return frozen;
    }

    private static List<String> documents(TestPipeline pipeline, LocalStack stack) {
        return new Topics(stack)
                .read(pipeline.topic()).stream().map(ConsumerRecord::value).toList();
    }

    private static LocalWorker workerOf(TestPipeline pipeline, LocalStack stack) {
        String address = pipeline.connect()
                .status(pipeline.pipeline().sourceName())
                .orElseThrow()
                .tasks()
                .get(0)
                .worker();
        return stack.workers().stream()
                .filter(worker -> worker.url().getAuthority().equals(address))
                .findFirst()
                .orElseThrow();
    }

    /** It asks no worker, since that might pass the question on to the frozen one. */
    private static void until(ThrowingRunnable assertion) {
        await().atMost(TestPipeline.PATIENCE).pollInSameThread().untilAsserted(assertion);
    }
}
