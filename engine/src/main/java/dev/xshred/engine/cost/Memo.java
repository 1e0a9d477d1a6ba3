package dev.xshred.engine.cost;

import dev.xshred.engine.value.InvalidValue;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The costly results of one document, each by what was computed and by a key for all that it depends on. This is what
 * keeps many rows that ask the same from taking quadratic time, and what lets them share a value.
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

    private final Allowance allowance;
    private @Nullable IdentityHashMap<Object, Map<Object, Entry>> entries;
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
     * @param key is compared by equality, and is not asked for unless the computation has been costly
     * @param worth the steps from which a result is remembered
     */
    @SuppressWarnings({"unchecked", "NullAway"}) // One computation always gives one type, which says if it has null.
    public <T extends @Nullable Object> T recall(Object what, Supplier<?> key, int worth, Supplier<T> computation) {
        Map<Object, Entry> known = entries == null ? null : entries.get(what);
        Entry entry = known == null ? null : known.get(key.get());
        if (entry == null) {
            long before = allowance.steps();
            try {
                entry = new Entry(computation.get(), null);
            } catch (InvalidValue fault) {
                entry = new Entry(null, fault);
            }
            if (allowance.steps() - before >= worth) {
                put(what, key.get(), entry);
            }
        }
        if (entry.fault() != null) {
            throw entry.fault();
        }
        return (T) entry.value();
    }

    /** False the first time. An index repays itself only from its second use on. */
    public boolean isAskedAgain(Object what, Object key) {
        Map<Object, Entry> known = entries == null ? null : entries.get(what);
        Object question = List.of(Memo.class, key);
        if (known != null && known.containsKey(question)) {
            return true;
        }
        put(what, question, new Entry(null, null));
        return false;
    }

    private void put(Object what, Object key, Entry entry) {
        long more = ENTRY_BYTES
                + bytesOf(key)
                + bytesOf(entry.fault() == null ? entry.value() : entry.fault().value());
        if (entries == null) {
            entries = new IdentityHashMap<>();
        }
        entries.computeIfAbsent(what, unused -> new HashMap<>()).put(key, entry);
        bytes += more;
        allowance.require(0);
    }

    private static long bytesOf(@Nullable Object held) {
        if (held instanceof Sized sized) {
            return sized.bytes();
        }
        return held instanceof List<?> parts
                ? parts.stream().mapToLong(Memo::bytesOf).sum()
                : Footprint.of(held);
    }

    long bytes() {
        return bytes;
    }

    void clear() {
        entries = null;
        bytes = 0;
    }
}
