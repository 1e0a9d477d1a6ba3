package dev.xshred.database;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A task's room in the {@link MemoryBudget} for what it fetches, whose size shows only once it is there. The task expects
 * the worst at first, and then what it has lately seen. For one thread.
 */
public final class FetchAllowance implements AutoCloseable {
    /** A fetch is in memory as it came over the network, as records, and beside the next one. */
    private static final int COPIES = 3;

    /** One small fetch among large ones must not end the caution. */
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

    /** For a task that has nothing in hand, and will not fetch for now. */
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
        // A task that was not allowed to fetch has learnt nothing.
        expected = Math.max(bytes, reserved == null ? expected : expected / DECAY);
        fetched.resize(bytes == 0 ? expected : COPIES * bytes);
        cancel();
    }

    @Override
    public void close() {
        rest();
    }
}
