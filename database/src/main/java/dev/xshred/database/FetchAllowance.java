package dev.xshred.database;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A task's reservation in the {@link MemoryBudget} for its next fetch, whose size is unknown until it arrives. The
 * first estimate is the largest possible fetch, and later ones follow recent sizes. Not thread-safe.
 */
public final class FetchAllowance implements AutoCloseable {
    /** Three copies can be in memory at once: the network buffer, the records, and the prefetched next batch. */
    private static final int COPIES = 3;

    /** The estimate shrinks by at most this factor, so one small fetch among large ones does not reset it. */
    private static final int DECAY = 4;

    private final MemoryBudget budget;
    private final MemoryBudget.Lease fetched;
    private MemoryBudget.@Nullable Lease reserved;
    private long expected;

    public FetchAllowance(MemoryBudget budget, long largestFetch) {
        this.budget = budget;
        this.fetched = budget.holding();
        this.expected = largestFetch;
    }

    /**
     * Call it once the last fetch has been dealt with.
     *
     * @return whether the task may fetch now
     */
    public boolean await(Duration timeout) throws InterruptedException {
        if (reserved == null) {
            // A consumer fetches ahead, and keeps that while it is paused.
            fetched.resize(expected);
            reserved = budget.reserve((COPIES - 1) * expected, timeout).orElse(null);
        }
        return reserved != null;
    }

    /** Releases the memory, for a task that holds no records and will not fetch for now. */
    public void rest() {
        cancel();
        fetched.close();
    }

    private void cancel() {
        if (reserved != null) {
            reserved.close();
            reserved = null;
        }
    }

    /** @param bytes 0 if nothing came */
    public void arrived(long bytes) {
        // If the task was not allowed to fetch, an empty result is no reason to lower the estimate.
        expected = Math.max(bytes, reserved == null ? expected : expected / DECAY);
        fetched.resize(bytes == 0 ? expected : COPIES * bytes);
        cancel();
    }

    @Override
    public void close() {
        rest();
    }
}
