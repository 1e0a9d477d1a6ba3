package dev.xshred.database.load;

import dev.xshred.database.Backoff;
import dev.xshred.database.MemoryBudget;
import dev.xshred.database.SetupException;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.load.Unwritten.Queued;
import dev.xshred.database.load.Unwritten.Taken;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Feeds a loader from a thread of its own, so that the next batch is shredded while one is written. Between batches
 * that thread runs waiting documents again, checks that it still owns its partitions, and stores the counts for drift.
 *
 * <p>Once the writer has failed, every method but {@link #close} throws what it failed with.
 */
public final class WriteQueue implements AutoCloseable {

    private static final long UPKEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    /** However many documents wait, rerunning them takes at most 1/20 of the writer's time. */
    private static final int UPKEEP_SHARE = 20;

    /** One slow round of upkeep, as during a database outage, must not delay the next for long. */
    private static final long LONGEST_UPKEEP_PAUSE = TimeUnit.SECONDS.toNanos(10);

    /**
     * @param bytes an estimate of the heap held by changes that wait or are being written; a batch takes up to half. The
     *     {@link MemoryBudget} may allow less
     * @param batchSize the most changes in a transaction
     * @param linger how long the first change of a batch waits for more
     */
    public record Bounds(long bytes, int batchSize, Duration linger) {
        public static final Bounds DEFAULT = new Bounds(64L * 1024 * 1024, 2_000, Duration.ofMillis(100));
    }

    private final Loader loader;

    private final Census census;
    private final MemoryBudget budget = MemoryBudget.ofJvm();
    private final MemoryBudget.Lease lease = budget.draining();
    private final Thread writer;

    // All guarded by the lock.
    private final Object lock = new Object();
    private final Unwritten changes;
    private final List<Loader> helpers = new ArrayList<>();
    private final Deque<Runnable> errands = new ArrayDeque<>();

    private boolean closed;
    private @Nullable Throwable failure;

    /** Takes the loader over, and starts it. */
    public WriteQueue(Loader loader, Bounds bounds, String threadName) {
        this.loader = loader;
        this.changes = new Unwritten(bounds, budget);
        this.census = loader.newCensus();
        budget.addQueues(1);
        this.writer = Aside.run(threadName, this::run);
    }

    /**
     * Takes over one more loader of the same pipeline, which connects and writes once whole batches wait. Batches that have a
     * key in common are still written in order. See {@link Loader#allowsAnyOrder}.
     */
    public void addHelper(Loader helper) {
        synchronized (lock) {
            helpers.add(helper);
            changes.addWriter();
            Aside.run(writer.getName() + "-" + (helpers.size() + 1), () -> help(helper));
        }
    }

    /**
     * Never waits, since the change is in memory already. Call {@link #awaitRoom} before reading more.
     *
     * @param done is called with the outcome on the writer's thread, unless the partition is lost first
     */
    public void add(Fitted change, @Nullable Consumer<Outcome> done) {
        synchronized (lock) {
            checkHealth();
            boolean wakes = changes.add(new Queued(change, done, System.nanoTime()));
            lease.resize(changes.bytes());
            if (wakes) {
                lock.notifyAll();
            }
        }
    }

    /** @return false if the queue is still full after this time */
    public boolean awaitRoom(Duration timeout) throws InterruptedException {
        return await(changes::hasRoom, timeout);
    }

    /**
     * Waits until all that was added is committed.
     *
     * @return false if that takes longer than this time
     */
    public boolean flush(Duration timeout) throws InterruptedException {
        synchronized (lock) {
            long wanted = changes.flush();
            lock.notifyAll();
            return await(() -> changes.isWrittenUpTo(wanted), timeout);
        }
    }

    /** As {@link #flush}, and then until the documents that it let through have been run again. New ones wait meanwhile. */
    public boolean drain(Duration timeout) throws InterruptedException {
        return flush(timeout) && runErrand(loader::rerunAllWaiting, timeout) && runErrand(this::storeCounts, timeout);
    }

    /**
     * See {@link Loader#claim}. It goes ahead of the changes that wait, and never completes if the writer fails. Cancel
     * the request for a partition that has gone to another task, since acquiring it late would fence that task.
     */
    public Map<Partition, CompletableFuture<Claim>> claim(Collection<Partition> partitions) {
        synchronized (lock) {
            checkHealth();
            ClaimRequest request = new ClaimRequest(loader, partitions, writer::isAlive);
            errands.add(request::answer);
            lock.notifyAll();
            return request.answers();
        }
    }

    /** See {@link Loader#record}. Call it after {@link #drain}, since it goes ahead of the changes that wait. */
    public boolean record(Marks.Mark mark, Duration timeout) throws InterruptedException {
        return runErrand(() -> loader.record(mark), timeout);
    }

    private boolean runErrand(Runnable errand, Duration timeout) throws InterruptedException {
        AtomicBoolean done = new AtomicBoolean();
        synchronized (lock) {
            errands.add(() -> {
                errand.run();
                done.set(true);
            });
            lock.notifyAll();
            return await(done::get, timeout);
        }
    }

    /**
     * Waits for something that the writer brings about, such as acquiring a partition.
     *
     * @return false if it is not so after this time
     */
    public boolean await(BooleanSupplier condition, Duration timeout) throws InterruptedException {
        long start = System.nanoTime();
        long limit = TimeUnit.NANOSECONDS.convert(timeout);
        synchronized (lock) {
            while (true) {
                checkHealth();
                long left = limit - (System.nanoTime() - start);
                boolean reached = condition.getAsBoolean();
                if (reached || left <= 0) {
                    return reached;
                }
                TimeUnit.NANOSECONDS.timedWait(lock, left);
            }
        }
    }

    public Claims claims() {
        return loader.claims();
    }

    public boolean hasWholeBatch() {
        synchronized (lock) {
            return changes.hasWholeBatch();
        }
    }

    /** How long the oldest change has been waiting for its commit. */
    public Duration longestWait() {
        synchronized (lock) {
            return changes.longestWait(System.nanoTime());
        }
    }

    public long bytes() {
        synchronized (lock) {
            return changes.bytes();
        }
    }

    public void checkHealth() {
        synchronized (lock) {
            if (failure instanceof RuntimeException exception) {
                throw exception;
            }
            if (failure != null) {
                throw new IllegalStateException("the writer has failed", failure);
            }
            if (closed) {
                throw new CancellationException("the queue is closed");
            }
        }
    }

    private void run() {
        try {
            loader.startPipeline();
            long nextUpkeep = System.nanoTime();
            while (true) {
                nextWork(nextUpkeep).run();
                synchronized (lock) {
                    lock.notifyAll();
                }
                long now = System.nanoTime();
                if (now - nextUpkeep >= 0) {
                    loader.checkClaims();
                    if (census.isDue()) {
                        storeCounts();
                    }
                    // Their blockers are probably among the queued documents, so a full batch goes before more reruns.
                    boolean more = loader.rerunWaiting() > 0 && !hasWholeBatch();
                    long took = System.nanoTime() - now;
                    long pause = Math.max(UPKEEP_NANOS, Math.min(took * UPKEEP_SHARE, took + LONGEST_UPKEEP_PAUSE));
                    nextUpkeep = now + (!more ? pause : bytes() == 0 ? took : 2 * took);
                }
            }
        } catch (Throwable e) {
            fail(e);
        } finally {
            budget.addQueues(-1);
            loader.close();
        }
    }

    private void storeCounts() {
        census.take().ifPresent(loader::store);
    }

    private void help(Loader helper) {
        try (helper) {
            await(changes::hasWholeBatch, Backoff.FOR_EVER);
            if (starts(helper)) {
                while (true) {
                    write(nextWholeBatch(), helper);
                }
            }
        } catch (Throwable e) {
            fail(e);
        }
    }

    /** The login may be allowed only so many connections. */
    private static boolean starts(Loader helper) {
        try {
            helper.start();
            return true;
        } catch (SetupException e) {
            LoggerFactory.getLogger(WriteQueue.class).info("Going on with a writer fewer: {}", e.getMessage());
            return false;
        }
    }

    private Taken nextWholeBatch() throws InterruptedException {
        synchronized (lock) {
            await(changes::hasWholeBatch, Backoff.FOR_EVER);
            return changes.take();
        }
    }

    /** Even an Error must reach the producer, which would otherwise wait for ever. */
    private void fail(Throwable fault) {
        synchronized (lock) {
            failure = closed || failure != null ? failure : fault;
            changes.dropWaiting();
            lease.close();
            lock.notifyAll();
        }
    }

    private interface Work {
        void run() throws InterruptedException;
    }

    private Work nextWork(long nextUpkeep) throws InterruptedException {
        synchronized (lock) {
            while (true) {
                checkHealth();
                long now = System.nanoTime();
                if (!errands.isEmpty()) {
                    return errands.remove()::run;
                }

                long untilDue = changes.untilDue(now);
                if (untilDue <= 0) {
                    Taken batch = changes.take();
                    return () -> write(batch, loader);
                }
                if (nextUpkeep - now <= 0) {
                    return () -> {};
                }
                TimeUnit.NANOSECONDS.timedWait(lock, Math.min(untilDue, nextUpkeep - now));
            }
        }
    }

    private void write(Taken batch, Loader by) throws InterruptedException {
        synchronized (lock) {
            await(changes.turnOf(batch), Backoff.FOR_EVER);
        }
        IdentityHashMap<Incoming, Consumer<Outcome>> listeners = new IdentityHashMap<>();
        for (Queued queued : batch.changes()) {
            if (queued.done() != null) {
                listeners.put(queued.change().incoming(), queued.done());
            }
        }
        List<Outcome> outcomes =
                by.write(batch.changes().stream().map(Queued::change).toList());
        census.count(outcomes);
        for (Outcome outcome : outcomes) {
            listeners.getOrDefault(outcome.incoming(), unheard -> {}).accept(outcome);
        }
        synchronized (lock) {
            changes.written(batch);
            lease.resize(failure == null ? changes.bytes() : 0);
            lock.notifyAll();
        }
    }

    /** Stops at once: what is not committed is dropped. */
    @Override
    public void close() {
        synchronized (lock) {
            closed = true;
            lock.notifyAll();
            helpers.forEach(Loader::close);
        }
        loader.close();
    }
}
