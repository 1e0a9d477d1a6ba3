package dev.xshred.database.fit;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Sharing;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.StoredValues;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares the rows that a document gives with those that the tables have of it, cell by cell. */
public final class RowComparison {
    private final List<TargetTable> tables;
    private final Map<StoredColumn, Object> defaults;

    /** @param defaults what each constant default that stands in for a null gives */
    public RowComparison(TargetTables tables, Map<StoredColumn, Object> defaults) {
        this.tables = tables.all();
        this.defaults = defaults;
    }

    public void compare(List<List<Row>> expected, List<List<Row>> stored, Consumer<RowDifference> differences) {
        for (int table = 0; table < tables.size(); table++) {
            if (tables.get(table).layout().isShared()) {
                compareShared(table, expected.get(table), stored.get(table), differences);
            } else if (!expected.get(table).equals(stored.get(table))) {
                compare(table, expected.get(table), stored.get(table), differences);
            }
        }
    }

    private void compare(int table, List<Row> expected, List<Row> stored, Consumer<RowDifference> differences) {
        String name = tables.get(table).name();
        Map<String, Row> unmatched = new LinkedHashMap<>();
        for (Row row : stored) {
            String key = Keys.spellIfWhole(tables.get(table).keyOf(row));
            // A table without a primary key may have a row twice, or one without a key.
            if (key == null || unmatched.putIfAbsent(key, row) != null) {
                differences.accept(
                        RowDifference.ofRow(RowDifference.Kind.EXTRA, name, Objects.requireNonNullElse(key, "null")));
            }
        }
        for (Row row : expected) {
            String key = tables.get(table).spellKey(row);
            Row twin = unmatched.remove(key);
            if (twin == null) {
                differences.accept(RowDifference.ofRow(RowDifference.Kind.MISSING, name, key));
            } else {
                compareCells(table, row, twin, differences);
            }
        }
        unmatched.keySet().forEach(key -> differences.accept(RowDifference.ofRow(RowDifference.Kind.EXTRA, name, key)));
    }

    /** A row that is missing shows in the column that refers to it. Other values matter only where they would reject. */
    private void compareShared(int table, List<Row> expected, List<Row> stored, Consumer<RowDifference> differences) {
        TargetTable shared = tables.get(table);
        if (Objects.requireNonNull(shared.layout().sharing()).onChange() == Sharing.OnChange.REJECT) {
            Map<String, Row> byKey = new HashMap<>();
            stored.forEach(row -> byKey.put(shared.spellKey(row), row));
            for (Row row : expected) {
                Row twin = byKey.get(shared.spellKey(row));
                if (twin != null && !StoredValues.isBare(shared.layout(), row)) {
                    compareCells(table, row, twin, differences);
                }
            }
        }
    }

    /** For two rows with one key. */
    public void compareCells(int table, Row expected, Row stored, Consumer<RowDifference> differences) {
        BoundTable bound = tables.get(table).bound();
        for (int i = 0; i < expected.size(); i++) {
            Column column = bound.table().columns().get(i);
            if (column.audit() == null && !holds(column, bound.columns().get(i), expected.get(i), stored.get(i))) {
                differences.accept(new RowDifference(
                        RowDifference.Kind.DIFFERING,
                        bound.table().name(),
                        tables.get(table).spellKey(expected),
                        column.name(),
                        expected.get(i),
                        stored.get(i)));
            }
        }
    }

    private boolean holds(Column mapped, StoredColumn column, @Nullable Object expected, @Nullable Object stored) {
        Kind kind = mapped.refers() == null ? column.knownType().kind() : Kind.TEXT;
        StoredColumn.Default fallback = column.forNull();
        if (expected != null || fallback == null) {
            return StoredValues.same(expected, stored, kind);
        }
        // A clock or a sequence may have given any value, and the id of a default says nothing of its key.
        return !fallback.constant() || mapped.refers() != null || StoredValues.same(defaults.get(column), stored, kind);
    }
}
