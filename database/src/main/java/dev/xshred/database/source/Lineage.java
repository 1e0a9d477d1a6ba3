package dev.xshred.database.source;

import dev.xshred.database.ledger.ContentHash;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which life of a source its versions belong to. Each part is a hash of what the catalogue says.
 *
 * @param objects changes when the database, the table or its counter is another one, so that versions start again
 * @param history changes with a failover, a restore or a rewrite of the table, which may or may not have lost rows
 * @param boot changes when the server starts, perhaps from a copy of its disk
 */
public record Lineage(String objects, String history, String boot) {
    private static final int DIGITS = 8;
    private static final Pattern TEXT = Pattern.compile("(\\p{XDigit}{8})-(\\p{XDigit}{8})-(\\p{XDigit}{8})");

    public static Lineage ofFacts(String objects, String history, String boot) {
        return new Lineage(hash(objects), hash(history), hash(boot));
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
        return objects + "-" + history + "-" + boot;
    }
}
