package dev.xshred.database;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts a sequence into batches by the heap that they hold. */
public final class Batches {
    /** A larger batch is no faster. */
    public static final long USUAL_BYTES = 8 * 1024 * 1024;

    private Batches() {}

    /** The next batch. It ends with the item that reaches either limit, and the iterator is not read further. */
    public static <T> List<T> take(Iterator<T> items, int mostItems, long mostBytes, ToLongFunction<T> bytesOf) {
        List<T> batch = new ArrayList<>();
        for (long bytes = 0; batch.size() < mostItems && bytes < mostBytes && items.hasNext(); ) {
            T item = items.next();
            batch.add(item);
            bytes += bytesOf.applyAsLong(item);
        }
        return batch;
    }
}
