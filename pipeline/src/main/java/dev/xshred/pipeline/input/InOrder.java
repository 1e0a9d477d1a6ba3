package dev.xshred.pipeline.input;

import dev.xshred.database.Backoff;
import dev.xshred.database.MemoryBudget;
import dev.xshred.engine.document.Xml;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Reads documents on one thread and works on them on several, and gives the results in input order. An exception is
 * thrown at its position in that order. It can be iterated once.
 *
 * <p>Work starts only when the memory budget has room for its peak use, and the queued results are within their bound.
 * The result that the consumer is waiting for is exempt from that bound, or the two would deadlock.
 */
public final class InOrder<T> implements Iterable<T>, AutoCloseable {
    /**
     * Small documents go to the workers in parcels, since a hand-over between threads costs as much as shredding one.
     */
    private static final int PARCEL_BYTES = 256 * 1024;

    private static final int LEAST_DOCUMENT_BYTES = 2 * 1024;

    /** A parcel's results are handed on early once they take this much. */
    private static final int PORTION_BYTES = 2 * 1024 * 1024;

    /**
     * The memory limits. A document that exceeds either is processed alone.
     *
     * @param xmlBytes of documents that were read, until their results are used
     * @param resultBytes of results, until they are used
     */
    record Bounds(long xmlBytes, long resultBytes) {}

    private record Portion<T>(List<T> results, long bytes) {}

    private final class Parcel {
        /** Only the reader uses it, and after that only its worker. */
        final Deque<Input> todo = new ArrayDeque<>();

        final Deque<Portion<T>> ready = new ArrayDeque<>();
        long number;
        long xmlBytes;
        int largest;
        boolean done;

        @Nullable
        Throwable fault;
    }

    private final Inputs inputs;
    private final Work<T> work;
    private final Bounds bounds;
    private final MemoryBudget budget;
    private final MemoryBudget.Lease held;
    private final ExecutorService workers;
    private final Thread reader;

    // All guarded by the lock, as are a parcel's results and its end.
    private final Object lock = new Object();
    private final Deque<Parcel> parcels = new ArrayDeque<>();
    private long parcelsRead;
    private long parcelsStarted;
    private long xmlBytes;
    private long resultBytes;
    private boolean allRead;
    private boolean closed;
    private @Nullable Parcel awaited;
    private @Nullable Throwable readFault;

    InOrder(Inputs inputs, Work<T> work, int threads, Bounds bounds, MemoryBudget budget) {
        this.inputs = inputs;
        this.work = work;
        this.bounds = bounds;
        this.budget = budget;
        this.held = budget.holding();
        this.workers = Executors.newFixedThreadPool(threads, task -> daemon(task, "xshred-worker"));
        this.reader = daemon(this::readAll, "xshred-reader");
        reader.start();
    }

    private static Thread daemon(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    private void readAll() {
        Throwable fault = null;
        try {
            boolean more = true;
            while (more) {
                more = readParcel();
            }
        } catch (Throwable e) {
            // Even an Error must reach the consumer, which would otherwise wait for ever.
            fault = e;
        }
        synchronized (lock) {
            readFault = fault;
            allRead = true;
            lock.notifyAll();
        }
    }

    private boolean readParcel() throws InterruptedException {
        Parcel parcel = new Parcel();
        try {
            while (parcel.xmlBytes < PARCEL_BYTES) {
                Input input = inputs.next();
                if (input == null) {
                    return false;
                }
                parcel.todo.add(input);
                parcel.largest = Math.max(parcel.largest, input.size());
                long bytesEach = input.document().xml() instanceof Xml.Text ? Character.BYTES : 1;
                parcel.xmlBytes += Math.max(LEAST_DOCUMENT_BYTES, bytesEach * input.size());
            }
            return true;
        } finally {
            submit(parcel);
        }
    }

    private void submit(Parcel parcel) throws InterruptedException {
        synchronized (lock) {
            while (!parcels.isEmpty() && xmlBytes + parcel.xmlBytes > bounds.xmlBytes()) {
                lock.wait();
            }
            parcel.number = parcelsRead++;
            parcels.add(parcel);
            count(parcel.xmlBytes, 0);
        }
        workers.execute(() -> workOn(parcel));
    }

    private void workOn(Parcel parcel) {
        Throwable fault = null;
        try {
            while (!parcel.todo.isEmpty()) {
                awaitRoom(parcel);
                long peak = work.peakBytes().applyAsLong(parcel.largest) + PORTION_BYTES;
                try (MemoryBudget.Lease unused =
                        budget.reserve(peak, Backoff.FOR_EVER).orElseThrow()) {
                    // The work that held the budget meanwhile may have filled the room with its results.
                    if (tryStart(parcel)) {
                        makePortion(parcel);
                    }
                }
            }
        } catch (Throwable e) {
            fault = e;
        }
        synchronized (lock) {
            parcel.fault = fault;
            parcel.done = true;
            lock.notifyAll();
        }
    }

    private void awaitRoom(Parcel parcel) throws InterruptedException {
        synchronized (lock) {
            while (!hasRoom(parcel)) {
                lock.wait();
            }
        }
    }

    /** Parcels start in order, so that a later one's results never take the room that an earlier one needs. */
    @SuppressWarnings("ReferenceEquality") // A parcel is nothing but its identity.
    private boolean hasRoom(Parcel parcel) {
        return parcel.number <= parcelsStarted
                && (resultBytes < bounds.resultBytes() || (parcel == awaited && parcel.ready.isEmpty()));
    }

    private boolean tryStart(Parcel parcel) {
        synchronized (lock) {
            if (!hasRoom(parcel)) {
                return false;
            }
            parcelsStarted = Math.max(parcelsStarted, parcel.number + 1);
            lock.notifyAll();
            return true;
        }
    }

    private void makePortion(Parcel parcel) {
        List<T> results = new ArrayList<>();
        long bytes = 0;
        try {
            while (bytes < PORTION_BYTES && !parcel.todo.isEmpty()) {
                T result = work.task().apply(parcel.todo.remove());
                results.add(result);
                bytes += work.resultBytes().applyAsLong(result);
            }
        } finally {
            synchronized (lock) {
                parcel.ready.add(new Portion<>(results, bytes));
                count(0, bytes);
            }
        }
    }

    private void count(long moreXml, long moreResults) {
        xmlBytes += moreXml;
        resultBytes += moreResults;
        held.resize(closed ? 0 : xmlBytes + resultBytes);
        lock.notifyAll();
    }

    /** Null after the last. */
    private @Nullable Portion<T> exchange(long usedBytes) throws InterruptedException {
        synchronized (lock) {
            count(0, -usedBytes);
            while (!parcels.isEmpty() || !allRead) {
                Parcel first = parcels.peek();
                if (first != null && !first.ready.isEmpty()) {
                    awaited = null;
                    return first.ready.remove();
                }
                if (first != null && first.done) {
                    rethrow(first.fault);
                    count(-parcels.remove().xmlBytes, 0);
                } else {
                    awaited = first;
                    lock.notifyAll();
                    lock.wait();
                }
            }
            rethrow(readFault);
            return null;
        }
    }

    private static void rethrow(@Nullable Throwable fault) {
        if (fault instanceof Error error) {
            throw error;
        }
        if (fault != null) {
            throw fault instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(fault);
        }
    }

    @Override
    public Iterator<T> iterator() {
        return new Results();
    }

    /** A portion's memory stays reserved until the consumer asks for the next portion. */
    private final class Results implements Iterator<T> {
        private Iterator<T> current = Collections.emptyIterator();
        private long currentBytes;
        private boolean ended;

        @Override
        public boolean hasNext() {
            while (!current.hasNext() && !ended) {
                current = Collections.emptyIterator();
                // Set first, so that the iterator stays ended if exchange throws.
                ended = true;
                try {
                    Portion<T> portion = exchange(currentBytes);
                    if (portion != null) {
                        current = portion.results().iterator();
                        currentBytes = portion.bytes();
                        ended = false;
                    }
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new CancellationException("interrupted");
                }
            }
            return current.hasNext();
        }

        @Override
        public T next() {
            return hasNext() ? current.next() : Collections.<T>emptyIterator().next();
        }
    }

    @Override
    public void close() {
        synchronized (lock) {
            closed = true;
            held.close();
        }
        reader.interrupt();
        workers.shutdownNow();
        inputs.close();
    }
}
