package dev.xshred.pipeline.demo;

import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.deploy.Deployment;
import java.time.Duration;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Follows the sink by the offsets that it commits with its rows, which cost little to read at any size.
 *
 * @param requireServers throws if a server has stopped
 * @param workerTrouble the line of the worker's log that most likely says what is wrong
 */
public record DemoProgress(
        Deployment deployment, StoredLedger ledger, Runnable requireServers, Supplier<String> workerTrouble) {
    private static final Duration STALL = Duration.ofMinutes(2);

    /** Returns once so many records are stored. Until then it gives each new count, at most once a tick. */
    public void follow(long total, Duration tick, LongConsumer show) {
        long stored = -1;
        long movedAt = System.nanoTime();
        while (stored < total) {
            long now = Await.askUntil(tick, this::stored, records -> records >= total);
            if (now != stored) {
                stored = now;
                movedAt = System.nanoTime();
                show.accept(stored);
            } else {
                requireServers.run();
                deployment.requireNoFailure();
                if (System.nanoTime() - movedAt > STALL.toNanos()) {
                    throw new PipelineException("nothing has reached the tables for " + STALL.toMinutes()
                            + " minutes. The worker's log says:\n"
                            + workerTrouble.get());
                }
            }
        }
    }

    private long stored() {
        String topic = deployment.pipeline().topic().name();
        return ledger.offsets().entrySet().stream()
                .filter(offset -> offset.getKey().topic().equals(topic))
                .mapToLong(offset -> offset.getValue().nextOffset())
                .sum();
    }
}
