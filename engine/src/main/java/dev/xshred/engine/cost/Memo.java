package dev.xshred.engine.cost;

import dev.xshred.engine.value.InvalidValue;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A cache of one document's expensive results, keyed by the computation and by everything that it depends on. Without
 * it, many rows that evaluate the same path would take quadratic time, and each would hold its own copy of the value.
 */
public final class Memo {
    /** A result that took fewer steps is computed again. */
    public static final int COSTLY = 48;

    private static final int ENTRY_BYTES = 192;

    /** A result, other than a plain value, that knows the heap that it holds. */
    public interface Sized {
        long bytes();
    }

    private record Entry(@Nullable Object value, @Nullable InvalidValue fault) {}

    /** The cached results of one computation. */
    private static final class Results {
        final Map<Object, Entry> byKey = new HashMap<>();

        /** After so many misses in a row, nothing is looked up until the computation is costly again. */
        long patience = 16;

        long misses;

        @Nullable
        Entry find(Supplier<?> key) {
            Entry entry = misses < patience ? byKey.get(key.get()) : null;
            misses = entry == null ? misses + 1 : 0;
            return entry;
        }

        void put(Object key, Entry entry) {
            // Skipping the lookup made us recompute a cached result. Doubling the patience keeps that rare.
            patience *= byKey.put(key, entry) != null && misses > patience ? 2 : 1;
            misses = 0;
        }
    }

    private final Allowance allowance;
    private @Nullable IdentityHashMap<Object, Results> entries;
    private long bytes;

    Memo(Allowance allowance) {
        this.allowance = allowance;
    }

    /** As {@link #recall(Object, Supplier, int, Supplier)}, for a key that is at hand. */
    public <T extends @Nullable Object> T recall(Object what, Object key, Supplier<T> computation) {
        return recall(what, () -> key, COSTLY, computation);
    }

    /**
     * Gives the computation's result, or throws its {@link InvalidValue}.
     *
     * @param what stands for the computation, by identity
     * @param key compared with equals; it is built only once the computation has proved expensive
     * @param worth a result is cached if it took at least this many steps
     */
    @SuppressWarnings({"unchecked", "NullAway"}) // One computation always gives one type, which says if it has null.
    public <T extends @Nullable Object> T recall(Object what, Supplier<?> key, int worth, Supplier<T> computation) {
        Results known = entries == null ? null : entries.get(what);
        Entry entry = known == null ? null : known.find(key);
        if (entry == null) {
            long before = allowance.steps();
            T value;
            try {
                value = computation.get();
            } catch (InvalidValue fault) {
                if (allowance.steps() - before >= worth) {
                    put(what, key.get(), new Entry(null, fault));
                }
                throw fault;
            }
            if (allowance.steps() - before >= worth) {
                put(what, key.get(), new Entry(value, null));
            }
            return value;
        }
        if (entry.fault() != null) {
            throw entry.fault();
        }
        return (T) entry.value();
    }

    /** Returns null on the first call, because building an index pays off only if it is used at least twice. */
    public @Nullable HashIndex index(Object what, Object key, Supplier<HashIndex> builder) {
        Results known = entries == null ? null : entries.get(what);
        Entry entry = known == null ? null : known.byKey.get(key);
        if (entry != null && entry.value() instanceof HashIndex index) {
            return index;
        }
        HashIndex index = entry == null ? null : builder.get();
        put(what, key, new Entry(index, null));
        return index;
    }

    private void put(Object what, Object key, Entry entry) {
        long more = ENTRY_BYTES
                + bytesOf(key)
                + bytesOf(entry.fault() == null ? entry.value() : entry.fault().value());
        if (entries == null) {
            entries = new IdentityHashMap<>();
        }
        entries.computeIfAbsent(what, unused -> new Results()).put(key, entry);
        bytes += more;
        allowance.require(0);
    }

    private static long bytesOf(@Nullable Object held) {
        if (held instanceof Sized sized) {
            return sized.bytes();
        }
        if (!(held instanceof List<?> parts)) {
            return Footprint.of(held);
        }
        long bytes = 0;
        for (Object part : parts) {
            bytes += bytesOf(part);
        }
        return bytes;
    }

    long bytes() {
        return bytes;
    }

    void clear() {
        entries = null;
        bytes = 0;
    }
}
