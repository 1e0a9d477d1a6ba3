package dev.xshred.pipeline.input;

import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;

/**
 * What a command does with each document, and the heap that this takes beside the document itself.
 *
 * @param task thread-safe
 * @param peakBytes the most that the task takes while it runs, by the document's size
 * @param resultBytes what a result holds
 */
public record Work<T>(Function<Input, T> task, IntToLongFunction peakBytes, ToLongFunction<T> resultBytes) {
    public static <T> Work<T> shredding(
            ContractSet contract, Limits limits, Function<Input, T> task, ToLongFunction<T> resultBytes) {
        return new Work<>(task, size -> contract.heapBytes(limits, size), resultBytes);
    }
}
