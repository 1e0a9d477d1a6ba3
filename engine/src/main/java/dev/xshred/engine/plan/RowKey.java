package dev.xshred.engine.plan;

import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.value.Texts;
import java.util.List;

/** The key of a row. It is comparable, so that a hash table stays quick when many keys have one hash. */
record RowKey(List<Object> parts) implements Comparable<RowKey> {
    /** With its entry in a hash table. */
    long bytes() {
        return 112 + (long) Footprint.REFERENCE * parts.size();
    }

    @Override
    @SuppressWarnings("unchecked") // The values of a column are of one class, and those of a key are comparable.
    public int compareTo(RowKey other) {
        for (int i = 0; i < parts.size(); i++) {
            Object mine = parts.get(i);
            Object theirs = other.parts.get(i);
            int order = mine == theirs ? 0 : ((Comparable<Object>) mine).compareTo(theirs);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    boolean isBlank() {
        for (Object part : parts) {
            if (!(part instanceof String text && Texts.isBlank(text))) {
                return false;
            }
        }
        return true;
    }

    String spelling() {
        return Keys.spell(parts);
    }
}
