package dev.xshred.engine.cost;

import java.util.Arrays;
import java.util.function.IntPredicate;

/**
 * Finds the list positions whose keys may equal a value. It stores only hashes to stay small, so the caller must test
 * each position that it returns. An index therefore changes the cost of a comparison, never its result.
 */
public final class HashIndex implements Memo.Sized {
    private static final int BYTES_PER_ENTRY = 32;
    private static final int STEPS_PER_ENTRY = 3;

    /** The hash of a key that any value may equal. */
    public static final int ANY = Integer.MIN_VALUE;

    private final Allowance allowance;
    private final int[] firstInBucket;

    /**
     * Three ints for each entry: its hash, its list position, and the offset of the bucket's next entry (0 for none).
     */
    private int[] entries;

    private int end = 3;

    public HashIndex(int places, Allowance allowance) {
        allowance.borrow((long) BYTES_PER_ENTRY * places);
        this.allowance = allowance;
        this.firstInBucket = new int[2 * Integer.highestOneBit(Math.max(1, places))];
        this.entries = new int[3 * (places + 1)];
    }

    public void add(int hash, int place) {
        allowance.spend(STEPS_PER_ENTRY);
        if (end == entries.length) {
            allowance.require(2L * Integer.BYTES * end);
            entries = Arrays.copyOf(entries, 2 * end);
        }
        int bucket = bucket(hash);
        entries[end] = hash;
        entries[end + 1] = place;
        entries[end + 2] = firstInBucket[bucket];
        firstInBucket[bucket] = end;
        end += 3;
    }

    /** The positions with one of those hashes or with {@link #ANY}, ascending and without duplicates. */
    public int[] find(int... hashes) {
        int[] places = new int[1];
        int count = 0;
        for (int i = 0; i <= hashes.length; i++) {
            int hash = i < hashes.length ? hashes[i] : ANY;
            for (int at = firstInBucket[bucket(hash)]; at != 0; at = entries[at + 2]) {
                allowance.spend(1);
                if (entries[at] == hash) {
                    if (count == places.length) {
                        allowance.borrow(2L * Integer.BYTES * count);
                        places = Arrays.copyOf(places, 2 * count);
                    }
                    places[count++] = entries[at + 1];
                }
            }
        }
        if (count == 1) {
            return places;
        }
        Arrays.sort(places, 0, count);
        int distinct = 0;
        for (int i = 0; i < count; i++) {
            if (i == 0 || places[i] != places[i - 1]) {
                places[distinct++] = places[i];
            }
        }
        return Arrays.copyOf(places, distinct);
    }

    /** A position with that hash that passes the test, or -1. */
    public int any(int hash, IntPredicate test) {
        for (int at = firstInBucket[bucket(hash)]; at != 0; at = entries[at + 2]) {
            allowance.spend(1);
            if (entries[at] == hash && test.test(entries[at + 1])) {
                return entries[at + 1];
            }
        }
        return -1;
    }

    @Override
    public long bytes() {
        return (long) Integer.BYTES * (firstInBucket.length + entries.length);
    }

    private int bucket(int hash) {
        int mixed = hash * 0x9E3779B1;
        return (mixed ^ (mixed >>> 16)) & (firstInBucket.length - 1);
    }
}
