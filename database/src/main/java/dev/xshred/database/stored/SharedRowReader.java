package dev.xshred.database.stored;

import dev.xshred.database.dialect.TableOperations;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Looks up the shared rows that documents refer to, with one statement for each table. */
public final class SharedRowReader {
    private SharedRowReader() {}

    /** As {@link SharedState#rows}. */
    public static Map<FreeKey, Row> read(
            TableOperations operations, TargetTables tables, Collection<Content.Rows> documents) throws SQLException {
        Map<FreeKey, Row> found = new HashMap<>();
        for (TargetTable table : tables.shared()) {
            Set<FreeKey> keys = new LinkedHashSet<>();
            documents.forEach(
                    document -> document.tables().get(table.index()).forEach(row -> keys.add(FreeKey.of(table, row))));
            Iterator<List<Row>> stored = operations
                    .read(
                            table,
                            keys.stream().map(key -> table.keyOf(key.row())).toList())
                    .iterator();
            for (FreeKey key : keys) {
                for (Row row : stored.next()) {
                    found.put(key, row);
                    found.put(FreeKey.of(table, row), row);
                }
            }
        }
        return found;
    }
}
