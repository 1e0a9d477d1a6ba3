package dev.xshred.database.migrate;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Counts documents, and keeps the first few to name in a message. */
public final class Named {
    private static final int MOST_NAMED = 10;

    private final List<String> first = new ArrayList<>();
    private long count;

    public void add(String name) {
        if (++count <= MOST_NAMED) {
            first.add(name);
        }
    }

    public long count() {
        return count;
    }

    public List<String> first() {
        return List.copyOf(first);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%,d document%s (%s%s)",
                count,
                count == 1 ? "" : "s",
                String.join(", ", first),
                count > MOST_NAMED ? " and more" : "");
    }
}
