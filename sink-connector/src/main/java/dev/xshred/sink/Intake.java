package dev.xshred.sink;

import dev.xshred.database.Backoff;
import dev.xshred.database.FetchAllowance;
import dev.xshred.database.MemoryBudget;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.load.CatchingUp;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.WriteQueue;
import dev.xshred.engine.document.Limits;
import dev.xshred.transform.RecordSize;
import dev.xshred.transform.RowSetFormat;
import java.time.Duration;
import java.util.Collection;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * Takes a poll's records into the write queue, each once the JVM's {@link MemoryBudget} has room to shred it. What it
 * has no room or time for is fetched again, so a task that waits holds no documents and never misses a poll.
 */
final class Intake implements AutoCloseable {
    private final RowSetFormat format;
    private final Loader loader;
    private final WriteQueue queue;
    private final Assignments assignments;
    private final DeadLetters deadLetters;
    private final MemoryBudget budget = MemoryBudget.ofJvm();
    private final FetchAllowance allowance;
    private final Workload workload;
    private @Nullable CatchingUp catchingUp;

    Intake(SinkConfig config, Loader loader, WriteQueue queue, Assignments assignments, DeadLetters deadLetters) {
        this.format = new RowSetFormat(config.contract().layout());
        this.loader = loader;
        this.queue = queue;
        this.assignments = assignments;
        this.deadLetters = deadLetters;
        this.workload = new Workload(queue::hasWholeBatch);
        this.allowance = new FetchAllowance(
                budget, config.limits().orElse(Limits.DEFAULT).documentBytes());
    }

    /** @param patience the timeout, after which it starts no record and stops waiting */
    void take(Collection<SinkRecord> records, Duration patience) throws InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        if (catchingUp == null) {
            catchingUp = loader.settlement(Backoff.FOR_EVER)
                    .map(owed -> new CatchingUp(owed, workload))
                    .orElse(null);
        }
        workload.taking(!records.isEmpty());
        long fetched = 0;
        for (SinkRecord record : records) {
            fetched += RecordSize.fetched(record);
        }
        allowance.arrived(fetched);
        boolean keepsUp = true;
        for (SinkRecord record : records) {
            keepsUp = keepsUp && !left(deadline).isZero() && take(record, deadline);
            if (!keepsUp) {
                assignments.fetchAgainFrom(record);
            }
        }

        assignments.steer(
                queue.awaitRoom(records.isEmpty() ? Duration.ZERO : left(deadline)) && allowance.await(left(deadline)));
        assignments.notePoll(records.isEmpty());
        workload.taking(false);
    }

    private boolean take(SinkRecord record, long deadline) throws InterruptedException {
        if (!queue.awaitRoom(left(deadline))) {
            return false;
        }
        try (MemoryBudget.Lease room =
                budget.reserve(RecordSize.toRead(record), left(deadline)).orElse(null)) {
            Incoming incoming = room == null ? null : assignments.admit(record, format.read(record));
            if (incoming != null) {
                queue.add(loader.fit(incoming), deadLetters.copyIfRejected(record));
            }
            return room != null;
        }
    }

    private static Duration left(long deadline) {
        return Duration.ofNanos(Math.max(0, deadline - System.nanoTime()));
    }

    @Override
    public void close() {
        allowance.close();
        if (catchingUp != null) {
            catchingUp.close();
        }
    }
}
