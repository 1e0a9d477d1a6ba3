package dev.xshred.database.stored;

import dev.xshred.database.Batches;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Cuts keys into batches by how much the database holds for each, which it is asked a few hundred keys at a time. */
final class SizedBatches implements Iterator<List<String>> {
    private static final int MOST_KEYS = 200;

    private final Iterator<String> keys;
    private final Function<List<String>, Map<String, Long>> sizesOf;
    private Iterator<String> measured = Collections.emptyIterator();
    private Map<String, Long> sizes = Map.of();

    SizedBatches(Iterator<String> keys, Function<List<String>, Map<String, Long>> sizesOf) {
        this.keys = keys;
        this.sizesOf = sizesOf;
    }

    @Override
    public boolean hasNext() {
        return measured.hasNext() || keys.hasNext();
    }

    @Override
    public List<String> next() {
        if (!measured.hasNext()) {
            List<String> some = Spool.take(keys, MOST_KEYS);
            sizes = sizesOf.apply(some);
            measured = some.iterator();
        }
        return Batches.take(measured, MOST_KEYS, Batches.USUAL_BYTES, key -> sizes.getOrDefault(key, 0L));
    }
}
