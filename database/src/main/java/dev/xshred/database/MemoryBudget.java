package dev.xshred.database;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The heap that all of xshred's work in one JVM may take: what is fetched, shredded and queued. Waiting requests are
 * granted in arrival order, so small documents cannot starve a large one. Thread-safe.
 */
public final class MemoryBudget {
    /** The rest is for Connect, other plugins and the garbage collector. */
    private static final MemoryBudget OF_JVM =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / 4 * 3);

    /** While at most 1/8 of the capacity is reserved, even an oversized request is granted, or it would never run. */
    private static final int QUIET_SHARE = 8;

    private static final int QUEUES_SHARE = 3;

    private final long capacity;

    // All guarded by this.
    private final Deque<Object> waiting = new ArrayDeque<>();
    private long reserved;
    private long held;
    private int queues;

    public MemoryBudget(long capacity) {
        this.capacity = capacity;
    }

    public static MemoryBudget ofJvm() {
        return OF_JVM;
    }

    /** Part of the budget, until it is closed. */
    public final class Lease implements AutoCloseable {
        private final boolean isReserved;
        private long bytes;

        private Lease(boolean isReserved) {
            this.isReserved = isReserved;
        }

        /** Never waits, since what has grown is in memory already. */
        public void resize(long newBytes) {
            synchronized (MemoryBudget.this) {
                long growth = newBytes - bytes;
                bytes = newBytes;
                reserved += isReserved ? growth : 0;
                held += isReserved ? 0 : growth;
                if (growth < 0 && !waiting.isEmpty()) {
                    MemoryBudget.this.notifyAll();
                }
            }
        }

        @Override
        public void close() {
            resize(0);
        }
    }

    /**
     * Waits for memory, for work that will release it without needing more.
     *
     * @return empty if there is none after this time
     */
    public synchronized Optional<Lease> reserve(long bytes, Duration timeout) throws InterruptedException {
        if (!(waiting.isEmpty() && admits(bytes)) && !awaitTurn(bytes, timeout)) {
            return Optional.empty();
        }
        Lease lease = new Lease(true);
        lease.resize(bytes);
        return Optional.of(lease);
    }

    /** An empty lease for memory that is freed without further grants, such as a queue that is being written. */
    public Lease draining() {
        return new Lease(true);
    }

    /**
     * An empty lease for memory that is freed only after its holder is granted more, such as fetched records. Waiting
     * for it could deadlock, so it never blocks a request on its own.
     */
    public Lease holding() {
        return new Lease(false);
    }

    /** Counts one more queue or, with -1, one fewer. */
    public synchronized void addQueues(int count) {
        queues += count;
    }

    /** The limit for each queue, so that queues of an unreachable target leave memory for the other pipelines. */
    public synchronized long queueBytes() {
        return capacity / QUEUES_SHARE / Math.max(1, queues);
    }

    public synchronized long used() {
        return reserved + held;
    }

    private boolean admits(long bytes) {
        return reserved + held + bytes <= capacity || reserved <= capacity / QUIET_SHARE;
    }

    @SuppressWarnings("ReferenceEquality") // A ticket is nothing but its identity.
    private boolean awaitTurn(long bytes, Duration timeout) throws InterruptedException {
        Object ticket = new Object();
        long start = System.nanoTime();
        waiting.add(ticket);
        try {
            while (waiting.peek() != ticket || !admits(bytes)) {
                long left = TimeUnit.NANOSECONDS.convert(timeout) - (System.nanoTime() - start);
                if (left <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
            return true;
        } finally {
            waiting.remove(ticket);
            notifyAll();
        }
    }
}
