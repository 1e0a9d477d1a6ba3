package dev.xshred.database.load;

import dev.xshred.database.MemoryBudget;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Fitted;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The changes of a {@link WriteQueue} that are not yet committed, and how they form batches. The queue's lock guards it. */
final class Unwritten {
    /** How many may wait beyond a whole batch. More would not speed the writer up, and cost garbage collection. */
    private static final int SPARE_CHANGES = 1_000;

    /** @param since by {@link System#nanoTime} */
    record Queued(Fitted change, @Nullable Consumer<Outcome> done, long since) {}

    /**
     * A batch that is being written.
     *
     * @param first the number of its first change, among all that were added
     */
    record Taken(long first, List<Queued> changes, long bytes, BatchKeys keys) {}

    private final WriteQueue.Bounds bounds;
    private final MemoryBudget budget;
    private final Deque<Queued> waiting = new ArrayDeque<>();
    private final Map<Long, Taken> writing = new LinkedHashMap<>();
    private int writers = 1;
    private long waitingBytes;
    private long writingBytes;
    private long added;
    private long taken;
    private long flushed;

    Unwritten(WriteQueue.Bounds bounds, MemoryBudget budget) {
        this.bounds = bounds;
        this.budget = budget;
    }

    void addWriter() {
        writers++;
    }

    /** Returns whether a writer may now have something new to do. */
    boolean add(Queued change) {
        waiting.add(change);
        waitingBytes += change.change().bytes();
        added++;
        return waiting.size() == 1 || hasWholeBatch();
    }

    long bytes() {
        return waitingBytes + writingBytes;
    }

    boolean hasRoom() {
        return bytes() < mostBytes() && waiting.size() - bounds.batchSize() < SPARE_CHANGES;
    }

    boolean hasWholeBatch() {
        return waiting.size() >= bounds.batchSize() || waitingBytes >= batchBytes();
    }

    private long mostBytes() {
        return Math.min(bounds.bytes(), budget.queueBytes());
    }

    /** Each writer has a batch, and one more fills. */
    private long batchBytes() {
        return Math.max(1, mostBytes() / (writers + 1));
    }

    /** Makes all that was added due at once, and returns what {@link #isWrittenUpTo} takes. */
    long flush() {
        flushed = added;
        return added;
    }

    boolean isWrittenUpTo(long count) {
        return taken >= count && writing.keySet().stream().noneMatch(first -> first < count);
    }

    /** The nanoseconds until the next batch is due: 0 or less if it is, and the most if nothing waits. */
    long untilDue(long now) {
        if (waiting.isEmpty()) {
            return Long.MAX_VALUE;
        }
        return hasWholeBatch() || taken < flushed
                ? 0
                : bounds.linger().toNanos() - (now - waiting.element().since());
    }

    Duration longestWait(long now) {
        Queued oldest = writing.isEmpty()
                ? waiting.peek()
                : writing.values().iterator().next().changes().get(0);
        return oldest == null ? Duration.ZERO : Duration.ofNanos(now - oldest.since());
    }

    /** At least one change must wait. */
    Taken take() {
        List<Queued> changes = new ArrayList<>();
        long most = batchBytes();
        long bytes = 0;
        do {
            changes.add(waiting.element());
            bytes += waiting.remove().change().bytes();
        } while (!waiting.isEmpty() && changes.size() < bounds.batchSize() && bytes < most);
        Taken batch = new Taken(
                taken,
                changes,
                bytes,
                new BatchKeys(writers == 1 ? Stream.empty() : changes.stream().map(Queued::change)));
        taken += changes.size();
        waitingBytes -= bytes;
        writingBytes += bytes;
        writing.put(batch.first(), batch);
        return batch;
    }

    /** A test of whether the earlier batches that have a key in common with this one are written. */
    BooleanSupplier turnOf(Taken batch) {
        List<Long> before = writing.values().stream()
                .filter(other -> other.first() < batch.first() && other.keys().meet(batch.keys()))
                .map(Taken::first)
                .toList();
        return () -> before.stream().noneMatch(writing::containsKey);
    }

    void written(Taken batch) {
        writing.remove(batch.first());
        writingBytes -= batch.bytes();
    }

    /** After a failure, to free the memory. */
    void dropWaiting() {
        waiting.clear();
    }
}
