package dev.xshred.database.fit;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A row that is missing or extra, or one cell of a row that differs. The values may be personal data.
 *
 * @param column null unless a cell differs
 */
public record RowDifference(
        Kind kind,
        String table,
        String rowKey,
        @Nullable String column,
        @Nullable Object expected,
        @Nullable Object stored) {

    public enum Kind {
        MISSING,
        EXTRA,
        DIFFERING;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static RowDifference ofRow(Kind kind, String table, String rowKey) {
        return new RowDifference(kind, table, rowKey, null, null, null);
    }

    /** Leaves the values out. */
    @Override
    public String toString() {
        return table + " " + rowKey + ": " + (column == null ? "the row is " + kind : column + " differs");
    }
}
