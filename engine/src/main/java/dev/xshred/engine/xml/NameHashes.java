package dev.xshred.engine.xml;

import org.jspecify.annotations.Nullable;

/** Remembers {@link Node#hashInAnyCase} for the names that documents repeat. The parser gives one object for each. */
final class NameHashes {
    private static final int LONGEST = 100;

    private record Known(String name, int hash) {}

    /** Threads may overwrite each other's entries, which only costs computing one again. */
    private static final @Nullable Known[] KNOWN = new Known[4096];

    private NameHashes() {}

    @SuppressWarnings("ReferenceEquality") // Another object of the same name only misses.
    static int of(String name) {
        int slot = name.hashCode() & (KNOWN.length - 1);
        Known known = KNOWN[slot];
        if (known != null && known.name() == name) {
            return known.hash();
        }
        int hash = Node.hashInAnyCase(name);
        if (name.length() <= LONGEST) {
            KNOWN[slot] = new Known(name, hash);
        }
        return hash;
    }
}
