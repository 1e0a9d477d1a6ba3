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
import java.util.function.BiPredicate;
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
                .map(table -> new TableSql(database, table, Stages.of(database)))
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
    public Glance glance(List<Row> rootKeys, long mostBytes) throws SQLException {
        SizedRows read = new SizedRows(rootKeys.size(), tables.all().size(), mostBytes);
        for (TargetTable table : tables.all()) {
            List<StoredColumn> columns = table.bound().columns();
            database.lookUp(
                    tables.root().bound().key(),
                    rootKeys,
                    sql(table)::shortRowsBelow,
                    found -> read.add(
                            found.getInt(1),
                            table.index(),
                            database.read(found, 2, columns),
                            found.getLong(2 + columns.size())));
        }
        return read.result();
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
            sql(table).stage(List.of(rows), row -> false);
            database.execute(sql(table).insertAll());
        } else {
            database.copy(table.bound().sql(), table.bound().columns(), rows);
        }
    }

    @Override
    public void scope(List<Row> rootKeys) throws SQLException {
        List<StoredColumn> key = tables.root().bound().key();
        Stages.of(database).fill(TableSql.SCOPE, key, key, List.of(rootKeys));
        staged.clear();
    }

    @Override
    public void stage(TargetTable table, List<Row> rows, Predicate<Row> exists) throws SQLException {
        if (!rows.isEmpty()) {
            sql(table).stage(List.of(rows), exists);
            staged.add(table);
        }
    }

    @Override
    public void merge(List<Merge> steps) throws SQLException {
        database.execute(spell(steps, statements, staged));
    }

    @Override
    public Map<Integer, SQLException> tryEach(
            List<Trial> trials, BiPredicate<TargetTable, Row> exists, List<Merge> steps) throws SQLException {
        Stages stages = Stages.ofTrials(database);
        List<StoredColumn> key = tables.root().bound().key();
        stages.fill(TableSql.SCOPE, key, key, trials.stream().map(Trial::scope).toList());
        List<TableSql> own = tables.all().stream()
                .map(table -> new TableSql(database, table, stages))
                .toList();
        Set<TargetTable> filled = new HashSet<>();
        List<String> inserts = new ArrayList<>();
        for (TargetTable table : tables.inLoadOrder()) {
            List<List<Row>> rows = trials.stream()
                    .map(trial -> trial.rows().isEmpty()
                            ? List.<Row>of()
                            : trial.rows().get(table.index()))
                    .toList();
            if (!rows.stream().allMatch(List::isEmpty)) {
                own.get(table.index()).stage(rows, row -> exists.test(table, row));
                filled.add(table);
                inserts.addAll(own.get(table.index()).insertAll());
            }
        }
        List<String> merges =
                trials.stream().allMatch(trial -> trial.scope().isEmpty()) ? List.of() : spell(steps, own, filled);
        String isKnown = "SELECT 1 FROM " + stages.rows(TableSql.SCOPE) + " xshred_known";
        return database.target().tryEach(database.jdbc(), new Trials(trials.size(), isKnown, merges, inserts));
    }

    private static List<String> spell(List<Merge> steps, List<TableSql> statements, Set<TargetTable> staged) {
        List<String> batch = new ArrayList<>();
        for (Merge step : steps) {
            if (step instanceof Merge.DeleteMissing delete) {
                batch.add(statements
                        .get(delete.table().index())
                        .deleteGone(staged.contains(delete.table()), delete.unlessParentOf()));
            } else if (step instanceof Merge.UpdateChanged update && staged.contains(update.table())) {
                batch.addAll(statements.get(update.table().index()).updateChanged());
            } else if (step instanceof Merge.InsertMissing insert && staged.contains(insert.table())) {
                batch.addAll(statements.get(insert.table().index()).insertMissing());
            }
        }
        return batch;
    }

    private TableSql sql(TargetTable table) {
        return statements.get(table.index());
    }
}
