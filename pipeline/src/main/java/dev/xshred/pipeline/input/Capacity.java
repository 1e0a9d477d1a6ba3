package dev.xshred.pipeline.input;

import java.util.function.Function;

/**
 * How much of the machine a run may use.
 *
 * @param workers the threads that shred
 * @param memoryBytes the bound on documents that wait in queues
 */
public record Capacity(int workers, long memoryBytes) {
    /** A document's rows may take several times the room of its XML. */
    private static final int READ_AHEAD_SHARE = 8;

    /** Starts reading. Takes about half of the memory bound, and closes the inputs when it is closed itself. */
    public <T> InOrder<T> inOrder(Inputs inputs, Function<Input, T> work) {
        return new InOrder<>(inputs, workers, memoryBytes / READ_AHEAD_SHARE, work);
    }
}
