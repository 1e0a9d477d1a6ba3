package dev.xshred.pipeline.input;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * Reads documents on one thread and works on them on several, and gives the results in input order. A fault in reading
 * is thrown in its place, after the results before it. It can be iterated once.
 */
public final class InOrder<T> implements Iterable<T>, AutoCloseable {
    /** Small documents change threads in parcels, since a hand-over costs as much as shredding one. */
    private static final int PARCEL_BYTES = 256 * 1024;

    private static final int LEAST_DOCUMENT_BYTES = 2 * 1024;

    private record Parcel<T>(Future<List<T>> results, int bytes) {}

    private final Inputs inputs;
    private final Function<Input, T> work;
    private final ExecutorService workers;
    private final Thread reader;
    private final int capacity;
    private final Semaphore room;
    private final BlockingQueue<Parcel<T>> parcels = new LinkedBlockingQueue<>();
    private final Parcel<T> end = new Parcel<>(CompletableFuture.completedFuture(List.of()), 0);

    /** @param bytes of XML that may be read ahead; a larger document goes through alone */
    public InOrder(Inputs inputs, int threads, long bytes, Function<Input, T> work) {
        this.inputs = inputs;
        this.work = work;
        this.capacity = (int) Math.min(Integer.MAX_VALUE, bytes);
        this.room = new Semaphore(capacity);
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
        try {
            boolean more = true;
            while (more) {
                more = readParcel();
            }
            parcels.add(end);
        } catch (Throwable e) {
            // Even an Error must reach the consumer, which would otherwise wait for ever.
            parcels.add(new Parcel<>(CompletableFuture.failedFuture(e), 0));
        }
    }

    private boolean readParcel() throws InterruptedException {
        List<Input> parcel = new ArrayList<>();
        long bytes = 0;
        try {
            while (bytes < PARCEL_BYTES) {
                Input input = inputs.next();
                if (input == null) {
                    return false;
                }
                parcel.add(input);
                bytes += Math.max(LEAST_DOCUMENT_BYTES, input.size());
            }
            return true;
        } finally {
            int taken = (int) Math.min(capacity, bytes);
            room.acquire(taken);
            parcels.add(
                    new Parcel<>(workers.submit(() -> parcel.stream().map(work).toList()), taken));
        }
    }

    @Override
    public Iterator<T> iterator() {
        return new Results();
    }

    private final class Results implements Iterator<T> {
        private Iterator<T> current = Collections.emptyIterator();
        private boolean ended;

        @Override
        @SuppressWarnings("ReferenceEquality") // The end is one object.
        public boolean hasNext() {
            try {
                while (!current.hasNext() && !ended) {
                    Parcel<T> parcel = parcels.take();
                    ended = parcel == end;
                    current = parcel.results().get().iterator();
                    room.release(parcel.bytes());
                }
                return current.hasNext();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("interrupted");
            } catch (ExecutionException e) {
                ended = true;
                if (e.getCause() instanceof Error error) {
                    throw error;
                }
                throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e.getCause());
            }
        }

        @Override
        public T next() {
            return hasNext() ? current.next() : Collections.<T>emptyIterator().next();
        }
    }

    @Override
    public void close() {
        reader.interrupt();
        workers.shutdownNow();
        inputs.close();
    }
}
