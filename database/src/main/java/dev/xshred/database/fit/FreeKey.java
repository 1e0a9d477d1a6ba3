package dev.xshred.database.fit;

import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key that any document could use, because it does not include the parent's key. A root's key is one. Shared rows are
 * looked up by this class too.
 *
 * @param table its place in the layout
 * @param row the whole row, which does not count for equality
 */
public record FreeKey(int table, String spelling, Row row) {
    public static FreeKey of(TargetTable table, Row row) {
        return new FreeKey(table.index(), table.spellKey(row), row);
    }

    /** Those that a document needs for itself, its root's first. */
    public static List<FreeKey> allOf(TargetTables tables, List<List<Row>> rows) {
        List<FreeKey> keys = new ArrayList<>();
        for (TargetTable table : tables.all()) {
            if (table.keyIsFree()) {
                rows.get(table.index()).forEach(row -> keys.add(of(table, row)));
            }
        }
        return keys;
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
