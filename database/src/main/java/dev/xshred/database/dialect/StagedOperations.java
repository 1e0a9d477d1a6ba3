package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.rows.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operations in SQL that every supported database takes: bulk loads, and statements that join a staging table. */
final class StagedOperations implements TableOperations {
    private final TargetConnection database;
    private final TargetTables tables;
    private final List<TableSql> statements;
    private final Set<TargetTable> staged = new HashSet<>();
    private @Nullable Map<StoredColumn, Object> defaults;

    StagedOperations(TargetConnection database, TargetTables tables) {
        this.database = database;
        this.tables = tables;
        this.statements = tables.all().stream()
                .map(table -> new TableSql(database, table))
                .toList();
    }

    @Override
    public void findKeys(TargetTable table, List<Row> keys, Found found) throws SQLException {
        TableSql sql = sql(table);
        database.lookUp(
                table.bound().key(), keys, sql::documentsOf, row -> found.accept(row.getInt(1), sql.documentKey(row)));
    }

    @Override
    public List<List<Row>> read(TargetTable table, List<Row> rootKeys) throws SQLException {
        List<List<Row>> rows =
                rootKeys.stream().<List<Row>>map(key -> new ArrayList<>()).toList();
        database.lookUp(
                tables.root().bound().key(),
                rootKeys,
                sql(table)::rowsBelow,
                found -> rows.get(found.getInt(1))
                        .add(database.read(found, 2, table.bound().columns())));
        return rows;
    }

    @Override
    public List<List<List<Row>>> readDocuments(List<Row> rootKeys) throws SQLException {
        List<List<List<Row>>> byTable = new ArrayList<>();
        for (TargetTable table : tables.all()) {
            byTable.add(read(table, rootKeys));
        }
        return IntStream.range(0, rootKeys.size())
                .mapToObj(document ->
                        byTable.stream().map(rows -> rows.get(document)).toList())
                .toList();
    }

    @Override
    public Map<StoredColumn, Object> defaults() throws SQLException {
        if (defaults == null) {
            Map<StoredColumn, Object> found = new HashMap<>();
            for (TargetTable table : tables.all()) {
                for (StoredColumn column : table.bound().columns()) {
                    StoredColumn.Default fallback = column.forNull();
                    if (fallback != null && fallback.constant()) {
                        evaluate(fallback, column).ifPresent(value -> found.put(column, value));
                    }
                }
            }
            defaults = found;
        }
        return defaults;
    }

    private Optional<Object> evaluate(StoredColumn.Default fallback, StoredColumn column) throws SQLException {
        // A plain statement, since the default may hold a question mark.
        try (Statement statement = database.jdbc().createStatement();
                ResultSet found =
                        statement.executeQuery("SELECT CAST(" + fallback.sql() + " AS " + column.sqlType() + ")")) {
            found.next();
            return Optional.ofNullable(database.target().read(found, 1, column));
        }
    }

    @Override
    public void insert(TargetTable table, List<Row> rows) throws SQLException {
        if (rows.stream().anyMatch(table::needsDefault)) {
            sql(table).stage(rows, row -> false);
            database.execute(sql(table).insertAll());
        } else {
            database.copy(table.bound().sql(), table.bound().columns(), rows);
        }
    }

    @Override
    public void scope(List<Row> rootKeys) throws SQLException {
        List<StoredColumn> key = tables.root().bound().key();
        database.stage(database.target().stageName(TableSql.SCOPE), key, key, rootKeys);
        staged.clear();
    }

    @Override
    public void stage(TargetTable table, List<Row> rows, Predicate<Row> exists) throws SQLException {
        if (!rows.isEmpty()) {
            sql(table).stage(rows, exists);
            staged.add(table);
        }
    }

    @Override
    public void merge(List<Merge> steps) throws SQLException {
        List<String> batch = new ArrayList<>();
        for (Merge step : steps) {
            if (step instanceof Merge.DeleteMissing delete) {
                batch.add(sql(delete.table()).deleteGone(staged.contains(delete.table()), delete.unlessParentOf()));
            } else if (step instanceof Merge.UpdateChanged update && staged.contains(update.table())) {
                batch.addAll(sql(update.table()).updateChanged());
            } else if (step instanceof Merge.InsertMissing insert && staged.contains(insert.table())) {
                batch.addAll(sql(insert.table()).insertMissing());
            }
        }
        database.execute(batch);
    }

    private TableSql sql(TargetTable table) {
        return statements.get(table.index());
    }
}
