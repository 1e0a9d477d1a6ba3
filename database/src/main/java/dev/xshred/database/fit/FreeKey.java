package dev.xshred.database.fit;

import dev.xshred.database.dialect.TargetTable;
import dev.xshred.engine.rows.Row;
import org.jspecify.annotations.Nullable;

/**
 * The key of a row whose table's key does not hold its parent's, so that any document might have it. The root's is one.
 *
 * @param table its place in the layout
 * @param row the whole row, which does not count for equality
 */
public record FreeKey(int table, String spelling, Row row) {
    public static FreeKey of(TargetTable table, Row row) {
        return new FreeKey(table.index(), table.spellKey(row), row);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FreeKey key && table == key.table && spelling.equals(key.spelling);
    }

    @Override
    public int hashCode() {
        return 31 * spelling.hashCode() + table;
    }
}
