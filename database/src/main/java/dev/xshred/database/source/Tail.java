package dev.xshred.database.source;

import dev.xshred.database.ContentHash;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Fingerprints of all the rows of the last few versions up to a ceiling. No new row can get one of these versions, so
 * one that does reveals a reseed, even after the counter has caught up.
 *
 * @param rows for each, a hash of its version and key, then one of its document
 */
public record Tail(String from, String to, List<String> rows) {
    /** Enough that all of them rarely change between two runs unless the table is refilled. */
    static final int VERSIONS = 4;

    static final int MOST_ROWS = 4 * VERSIONS;

    private static final int DIGITS = 8;

    static Tail of(String from, String to, List<SourceRow> rows) {
        return new Tail(
                from, to, rows.stream().map(row -> place(row) + content(row)).toList());
    }

    /** Whether the rows that have these versions now are others: one is new, or each has another document. */
    boolean isReplacedBy(List<SourceRow> now) {
        Map<String, String> before = rows.stream()
                .collect(Collectors.toMap(
                        row -> row.substring(0, DIGITS), row -> row.substring(DIGITS), (one, twin) -> one));
        return now.stream().anyMatch(row -> !before.containsKey(place(row)))
                || (now.size() == rows.size()
                        && now.stream().noneMatch(row -> content(row).equals(before.get(place(row)))));
    }

    /** Whether this could be a row of a tail. */
    public static boolean isRow(String text) {
        return text.length() == 2 * DIGITS;
    }

    private static String place(SourceRow row) {
        return ContentHash.ofText(row.position().version() + "\0" + row.key()).substring(0, DIGITS);
    }

    private static String content(SourceRow row) {
        return Trail.contentOf(row).substring(0, DIGITS);
    }
}
