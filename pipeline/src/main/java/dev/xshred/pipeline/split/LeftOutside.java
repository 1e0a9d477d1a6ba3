package dev.xshred.pipeline.split;

import java.util.Map;
import java.util.TreeMap;

/** Counts, by path, the values outside the records that no record gets. Thread-safe. */
public final class LeftOutside {
    /** Bounds memory, since some files use values as element names. */
    private static final int MOST_PATHS = 1_000;

    private final Map<String, Long> values = new TreeMap<>();

    synchronized void add(String path) {
        values.merge(values.size() < MOST_PATHS || values.containsKey(path) ? path : "//*", 1L, Long::sum);
    }

    public synchronized Map<String, Long> byPath() {
        return new TreeMap<>(values);
    }
}
