package dev.xshred.pipeline.load;

/** A compact map from long to long with open addressing and a fixed maximum size. The value zero means absent. */
final class HashTable {

    private final int most;
    private long[] slots = new long[2 * 1024];
    private int size;

    HashTable(int most) {
        this.most = most;
    }

    boolean isEmpty() {
        return size == 0;
    }

    long get(long hash) {
        return slots[placeOf(hash) + 1];
    }

    /** @return false if it is full, and lacks the hash */
    boolean put(long hash, long value) {
        int place = placeOf(hash);
        if (slots[place + 1] == 0 && size == most) {
            return false;
        }
        size += slots[place + 1] == 0 ? 1 : 0;
        slots[place] = hash;
        slots[place + 1] = value;
        if (size > slots.length / 8 * 3) {
            grow();
        }
        return true;
    }

    private void grow() {
        long[] old = slots;
        slots = new long[2 * old.length];
        for (int i = 0; i < old.length; i += 2) {
            if (old[i + 1] != 0) {
                System.arraycopy(old, i, slots, placeOf(old[i]), 2);
            }
        }
    }

    private int placeOf(long hash) {
        int place = (int) ((hash * 0x9E3779B97F4A7C15L) >>> 33) & (slots.length - 2);
        while (slots[place + 1] != 0 && slots[place] != hash) {
            place = (place + 2) & (slots.length - 2);
        }
        return place;
    }
}
