package dev.xshred.pipeline.input;

import dev.xshred.database.Batches;
import dev.xshred.database.MemoryBudget;

/**
 * How much of the machine a run may use.
 *
 * @param workers the threads that shred, as far as the heap has room for what each may take
 * @param memoryBytes the most memory for queued documents and rows. Half is for reading and shredding ahead, and half
 *     for the consumer of the results
 */
public record Capacity(int workers, long memoryBytes) {
    private static final int MOST_WRITERS = 4;

    /** More would only wait, fall out of the processor's caches, and be copied by the garbage collector. */
    private static final long RESULT_BYTES_PER_WORKER = 4 * 1024 * 1024;

    /** Starts reading, and closes the inputs when it is closed itself. */
    public <T> InOrder<T> inOrder(Inputs inputs, Work<T> work) {
        long xml = memoryBytes / 8;
        long results = Math.min(memoryBytes / 2 - xml, workers * RESULT_BYTES_PER_WORKER);
        return new InOrder<>(inputs, work, workers, new InOrder.Bounds(xml, results), MemoryBudget.ofJvm());
    }

    /** How many connections may write at once. */
    public int writers() {
        return Math.min(MOST_WRITERS, workers);
    }

    public long queueBytes() {
        return memoryBytes / 2;
    }

    /** The size of one batch. It leaves as much room again for the stored rows that it is compared with. */
    public long batchBytes() {
        return Math.min(Batches.USUAL_BYTES, queueBytes() / 2);
    }
}
