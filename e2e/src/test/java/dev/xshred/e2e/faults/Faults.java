package dev.xshred.e2e.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.e2e.harness.Relay;
import dev.xshred.e2e.harness.TestPipeline;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.connect.ConnectorStatus;
import dev.xshred.stack.LocalStack;
import dev.xshred.stack.LocalWorker;
import dev.xshred.stack.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.awaitility.core.ThrowingRunnable;

/** Strikes a cluster of two workers while changes flow, and brings it back. */
record Faults(LocalStack stack, Relay relay, Workload workload, List<TestPipeline> pipelines, Random random) {
    enum Kind {
        KILL_WORKER,
        KILL_BROKER,
        KILL_DATABASE,
        LOSE_COMMIT,
        PAUSE_WORKER
    }

    /** Half of the changes are on their way when the fault strikes, and the others follow while it lasts. */
    void strike(Kind kind, int changes) throws SQLException {
        TestPipeline victim = pipelines.get(random.nextInt(pipelines.size()));
        int before = changes / 2;
        int during = changes - before;
        switch (kind) {
            case KILL_WORKER -> kill(workerOf(victim).server(), victim, before, during);
            case KILL_BROKER -> kill(stack.broker().server(), victim, before, during);
            case KILL_DATABASE -> kill(stack.postgres().server(), victim, before, during);
            case PAUSE_WORKER -> pauseInTransaction(victim, before, during);
            case LOSE_COMMIT -> {
                CompletableFuture<Void> lost = relay.loseAnswerToCommit();
                workload.start(changes);
                until(() -> assertThat(lost).isDone());
            }
        }
        workload.awaitWritten();
    }

    /** Waits while servers come back, and gives up at once if one of xshred's tasks has failed. */
    void until(ThrowingRunnable assertion) {
        await().atMost(TestPipeline.PATIENCE)
                .pollInSameThread()
                .ignoreExceptionsMatching(e -> e instanceof SQLException || e instanceof PipelineException)
                .failFast(this::requireNoFailure)
                .untilAsserted(assertion);
    }

    private void requireNoFailure() {
        for (TestPipeline pipeline : pipelines) {
            pipeline.deployment().requireNoFailure();
        }
    }

    private void kill(Server server, TestPipeline victim, int before, int during) throws SQLException {
        List<String> stored = storedOffsets(victim);
        workload.start(before);
        until(() -> assertThat(storedOffsets(victim)).isNotEqualTo(stored));
        workload.start(during);
        server.restart();
    }

    /**
     * Freezes a worker while its sink task is in the middle of a batch. It wakes only when the other worker has taken
     * its partitions over and written newer versions, and then finds itself with old ones in hand.
     */
    private void pauseInTransaction(TestPipeline victim, int before, int during) throws SQLException {
        LocalWorker frozen;
        List<String> stored;
        try (Connection blocker = victim.target().settings().open();
                Statement statement = blocker.createStatement()) {
            blocker.setAutoCommit(false);
            statement.execute("LOCK TABLE goal IN SHARE MODE");
            workload.start(before);
            // One may wait behind the other, which holds the entries of documents whose children have moved.
            until(() -> assertThat(victim.target()
                            .query("SELECT pid FROM pg_stat_activity"
                                    + " WHERE datname = current_database() AND wait_event_type = 'Lock'"))
                    .as("both tasks wait for the lock")
                    .hasSizeGreaterThan(1));
            // The source may freeze too, so the successor's work must be in the topic already.
            until(() -> assertThat(victim.lag()).allMatch(lag -> lag.behind() > 0));
            frozen = workerOf(victim);
            stored = storedOffsets(victim);
            workload.start(during);
            frozen.server().pause();
        }
        try {
            // No worker is asked meanwhile, since it might pass the question on to the frozen one.
            await().atMost(TestPipeline.PATIENCE)
                    .pollInSameThread()
                    .untilAsserted(() -> assertThat(storedOffsets(victim))
                            .as("every partition goes on without the frozen task")
                            .doesNotContainAnyElementsOf(stored));
        } finally {
            frozen.server().resume();
        }
    }

    private static List<String> storedOffsets(TestPipeline pipeline) throws SQLException {
        return pipeline.target().query("SELECT partition_no, next_offset FROM xshred_offsets ORDER BY 1");
    }

    /** A worker that runs one of the sink's tasks. After a broker's crash, Connect may show the others in a stale state. */
    private LocalWorker workerOf(TestPipeline pipeline) {
        String address = await().atMost(TestPipeline.PATIENCE)
                .until(
                        () -> pipeline.connect().status(pipeline.pipeline().sinkName()).orElseThrow().tasks().stream()
                                .filter(task -> task.state().equals("RUNNING"))
                                .map(ConnectorStatus.Instance::worker)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
        return stack.workers().stream()
                .filter(worker -> worker.url().getAuthority().equals(address))
                .findFirst()
                .orElseThrow();
    }
}
