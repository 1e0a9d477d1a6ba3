package dev.xshred.database.fit;

import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the columns that refer to a row by its key in step with that key. */
public final class References {
    private References() {}

    /**
     * For rows whose keys may have been spelled anew, to fit a column or to agree with a stored row.
     *
     * @param changed the same rows in the same order, and the very same list for a table that is unchanged
     */
    @SuppressWarnings("ReferenceEquality")
    public static List<List<Row>> follow(TargetTables tables, List<List<Row>> given, List<List<Row>> changed) {
        List<List<Row>> result = new ArrayList<>(changed);
        Map<String, Map<String, String>> respelled = new HashMap<>();
        for (TargetTable table : tables.inLoadOrder()) {
            List<Row> before = given.get(table.index());
            List<Row> rows = following(table, result.get(table.index()), respelled);
            if (rows != before && tables.isReferredTo(table)) {
                Map<String, String> keys = new HashMap<>();
                for (int i = 0; i < rows.size(); i++) {
                    keys.put(table.spellKey(before.get(i)), table.spellKey(rows.get(i)));
                }
                keys.entrySet().removeIf(key -> key.getKey().equals(key.getValue()));
                respelled.put(table.name(), keys);
                rows = following(table, rows, Map.of(table.name(), keys));
            }
            result.set(table.index(), rows);
        }
        return result;
    }

    private static List<Row> following(TargetTable table, List<Row> given, Map<String, Map<String, String>> respelled) {
        List<Row> rows = given;
        List<Column> columns = table.layout().columns();
        for (int i = 0; i < columns.size() && !respelled.isEmpty(); i++) {
            int place = i;
            String refers = columns.get(i).refers();
            Map<String, String> keys = refers == null ? Map.of() : respelled.getOrDefault(refers, Map.of());
            if (!keys.isEmpty()) {
                rows = rows.stream()
                        .map(row -> row.get(place) instanceof String key
                                ? row.with(place, keys.getOrDefault(key, key))
                                : row)
                        .toList();
            }
        }
        return rows;
    }
}
