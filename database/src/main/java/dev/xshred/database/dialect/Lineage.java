package dev.xshred.database.dialect;

import dev.xshred.database.ContentHash;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Identifies the incarnation of a source that its versions belong to. Each part is a hash of what the catalog says.
 *
 * @param objects changes when the database, the table or its counter is another one, so that versions start again
 * @param history changes with a failover or a restore, which may or may not have lost rows
 * @param storage changes when the server starts or the table is rewritten. That is mostly upkeep, but may be a copy of
 *     the disk or a TRUNCATE
 */
public record Lineage(String objects, String history, String storage) {
    private static final int DIGITS = 8;
    private static final Pattern TEXT = Pattern.compile("(\\p{XDigit}{8})-(\\p{XDigit}{8})-(\\p{XDigit}{8})");

    public static Lineage ofFacts(String objects, String history, String storage) {
        return new Lineage(hash(objects), hash(history), hash(storage));
    }

    private static String hash(String facts) {
        return ContentHash.ofText(facts).substring(0, DIGITS);
    }

    /** Reads what {@link #toString} wrote. */
    public static Optional<Lineage> parse(String text) {
        Matcher parts = TEXT.matcher(text);
        return parts.matches()
                ? Optional.of(new Lineage(parts.group(1), parts.group(2), parts.group(3)))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return objects + "-" + history + "-" + storage;
    }
}
