package dev.xshred.database.stored;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.TreeSet;
import java.util.function.Consumer;

/** A set of any number of keys in a few megabytes: it keeps sorted runs on disk, and merges them. */
public final class KeySet implements AutoCloseable {
    private static final int RUN_BYTES = 2 * 1024 * 1024;
    private static final int BYTES_PER_KEY = 80;
    private static final int MOST_RUNS = 100;

    /** @param mine whether the run is of this set, not of the one that is taken away */
    private record Head(String key, Iterator<String> rest, boolean mine) {}

    private final int runBytes;
    private final TreeSet<String> recent = new TreeSet<>();
    private final List<Spool> runs = new ArrayList<>();
    private long bytes;

    public KeySet() {
        this(RUN_BYTES);
    }

    KeySet(int runBytes) {
        this.runBytes = runBytes;
    }

    public void add(String key) {
        recent.add(key);
        bytes += BYTES_PER_KEY + key.length();
        if (bytes < runBytes) {
            return;
        }
        Spool run = new Spool();
        if (runs.size() < MOST_RUNS) {
            recent.forEach(run::add);
        } else {
            merge(List.of(), run::add);
            close();
        }
        runs.add(run);
        recent.clear();
        bytes = 0;
    }

    /** The keys that the other set lacks, in order. The caller closes it. */
    public Spool without(KeySet other) {
        Spool left = new Spool();
        merge(other.sorted(), left::add);
        return left;
    }

    private List<Iterator<String>> sorted() {
        List<Iterator<String>> sorted = new ArrayList<>(List.of(recent.iterator()));
        runs.forEach(run -> sorted.add(run.iterator()));
        return sorted;
    }

    private void merge(List<Iterator<String>> except, Consumer<String> keys) {
        // Of equal keys, one that is taken away comes first and so hides the rest.
        PriorityQueue<Head> heads =
                new PriorityQueue<>(Comparator.comparing(Head::key).thenComparing(Head::mine));
        except.forEach(run -> advance(run, false, heads));
        sorted().forEach(run -> advance(run, true, heads));
        String last = null;
        for (Head head = heads.poll(); head != null; head = heads.poll()) {
            if (head.mine() && !head.key().equals(last)) {
                keys.accept(head.key());
            }
            last = head.key();
            advance(head.rest(), head.mine(), heads);
        }
    }

    private static void advance(Iterator<String> run, boolean mine, PriorityQueue<Head> heads) {
        if (run.hasNext()) {
            heads.add(new Head(run.next(), run, mine));
        }
    }

    @Override
    public void close() {
        runs.forEach(Spool::close);
        runs.clear();
    }
}
