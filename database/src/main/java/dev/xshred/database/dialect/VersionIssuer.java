package dev.xshred.database.dialect;

import org.jspecify.annotations.Nullable;

/**
 * What the catalog shows of where a column's values come from.
 *
 * @param hazard why they are not the database's own, may run backwards or cannot be watched, as the end of a sentence
 *     about the column. Null if nothing shows that
 * @param counter the sequence or identity whose values the column takes unchanged
 */
public record VersionIssuer(
        @Nullable String hazard, @Nullable Counter counter) {
    public static final VersionIssuer UNKNOWN = new VersionIssuer(null, null);

    /**
     * @param name such as "the sequence s"
     * @param lastIssued to any transaction; after a restart, one below the next
     */
    public record Counter(String name, String lastIssued) {}

    public static VersionIssuer unsafe(String hazard) {
        return new VersionIssuer(hazard, null);
    }

    /** If the login cannot read the counter, the poller would not notice a reseed. */
    public static VersionIssuer hidden(String counter, String grant) {
        return unsafe("draws on " + counter + ", which the login cannot watch for a reseed; run: " + grant);
    }

    public static VersionIssuer drawnFrom(String counter, String lastIssued) {
        return new VersionIssuer(null, new Counter(counter, lastIssued));
    }
}
