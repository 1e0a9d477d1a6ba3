package dev.xshred.engine.xml;

import org.jspecify.annotations.Nullable;

/**
 * A local name.
 *
 * @param text interned, so that comparing it with a contract's is quick
 * @param hash see {@link Node#hashInAnyCase}
 */
record Name(String text, int hash) {

    static final int LONGEST_REMEMBERED = 100;

    /** Threads may overwrite each other's entries, which only costs making one again. */
    private static final @Nullable Name[] KNOWN = new Name[4096];

    /** @param text as the library parser gives it, which is one object for each name */
    @SuppressWarnings("ReferenceEquality") // Another object of the same name only misses.
    static Name of(String text) {
        int slot = text.hashCode() & (KNOWN.length - 1);
        Name known = KNOWN[slot];
        if (known != null && known.text == text) {
            return known;
        }
        Name name = new Name(text, Node.hashInAnyCase(text));
        if (text.length() <= LONGEST_REMEMBERED) {
            KNOWN[slot] = name;
        }
        return name;
    }
}
