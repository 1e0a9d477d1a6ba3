package dev.xshred.authoring;

import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Detects duplicate keys in a run that has no ledger. There may be millions, so it stores a 63-bit hash of each. */
public final class SeenKeys {

    private long[] slots = new long[1024];
    private int count;

    /** Returns null for a new key, and a finding that rejects the document for a duplicate. */
    public @Nullable Finding claim(String key) {
        if (!insert(slots, hash(key))) {
            return Finding.of(FindingCode.DUPLICATE_KEY, "an earlier document has the same key, " + key);
        }
        if (++count > slots.length / 2) {
            long[] larger = new long[2 * slots.length];
            for (long known : slots) {
                if (known != 0) {
                    insert(larger, known);
                }
            }
            slots = larger;
        }
        return null;
    }

    public boolean has(String key) {
        return slots[slotOf(slots, hash(key))] != 0;
    }

    /** Always odd, because 0 marks a free slot. */
    private static long hash(String key) {
        UUID digest = UUID.nameUUIDFromBytes(key.getBytes(StandardCharsets.UTF_8));
        return (digest.getMostSignificantBits() ^ digest.getLeastSignificantBits()) | 1;
    }

    private static boolean insert(long[] slots, long hash) {
        int slot = slotOf(slots, hash);
        boolean isNew = slots[slot] == 0;
        slots[slot] = hash;
        return isNew;
    }

    /** The slot that holds the hash, or else the free slot where it belongs. */
    private static int slotOf(long[] slots, long hash) {
        int slot = (int) (hash >>> 32) & (slots.length - 1);
        while (slots[slot] != hash && slots[slot] != 0) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }
}
