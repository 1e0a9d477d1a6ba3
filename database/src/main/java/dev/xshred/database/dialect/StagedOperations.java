package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The operations in SQL that every supported database takes: bulk loads, and statements that join a staging table. */
final class StagedOperations implements TableOperations {
    private static final int KEYS_AT_ONCE = 2_000;

    private final TargetConnection database;
    private final TargetTables tables;

    private @Nullable Map<StoredColumn, Object> defaults;

    StagedOperations(TargetConnection database, TargetTables tables) {
        this.database = database;
        this.tables = tables;
    }

    @Override
    public void findKeys(TargetTable table, List<Row> keys, Found found) throws SQLException {
        new DocumentReader(database, tables).findKeys(table, keys, found);
    }

    @Override
    public Map<String, Row> valuesOf(TargetTable table, List<String> keys, List<StoredColumn> columns)
            throws SQLException {
        Map<String, Row> found = new HashMap<>();
        new Ids(database, tables).read(table, keys, columns, found::put);
        return found;
    }

    @Override
    public void eachKey(TargetTable table, Consumer<String> keys) throws SQLException {
        List<StoredColumn> key = table.bound().key();
        String columns = database.list("", key);
        List<Row> some = new ArrayList<>();
        database.query("SELECT " + columns + " FROM " + table.bound().sql() + " ORDER BY " + columns, 0, found -> {
            some.add(database.read(found, 1, key));
            if (some.size() == KEYS_AT_ONCE) {
                spell(table, some, keys);
            }
        });
        spell(table, some, keys);
    }

    private void spell(TargetTable table, List<Row> stored, Consumer<String> keys) throws SQLException {
        new Ids(database, tables)
                .natural(table.keyColumns(), stored)
                .forEach(key -> Optional.ofNullable(Keys.spellIfWhole(key)).ifPresent(keys));
        stored.clear();
    }

    @Override
    public List<List<Row>> read(TargetTable table, List<Row> rootKeys) throws SQLException {
        return new DocumentReader(database, tables).read(table, rootKeys);
    }

    @Override
    public List<List<List<Row>>> readDocuments(TargetTable root, List<Row> rootKeys) throws SQLException {
        return new DocumentReader(database, tables).readDocuments(root, rootKeys);
    }

    @Override
    public Glance glance(TargetTable root, List<Row> rootKeys, long mostBytes) throws SQLException {
        return new DocumentReader(database, tables).glance(root, rootKeys, mostBytes);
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
    public void insert(List<List<Row>> rows) throws SQLException {
        if (tables.all().stream()
                .anyMatch(table ->
                        table.layout().nestsById() && !rows.get(table.index()).isEmpty())) {
            // Such rows need the ids of others that go in with them.
            Staging staging = new Staging(Stages.of(database), tables);
            staging.fill(List.of(new Share(tables.noRows(), rows, (table, row) -> false)), (table, row) -> false);
            database.execute(staging.insert());
            return;
        }
        Ids ids = new Ids(database, tables);
        for (TargetTable table : tables.inLoadOrder()) {
            List<Row> stored = ids.stored(table, rows.get(table.index()), any -> true);
            if (!stored.isEmpty()
                    && (table.needsDefault(stored)
                            || table.bound().stored().traits().isGuarded())) {
                Stage stage = new Stage(Stages.of(database), tables, table, false);
                stage.fill(List.of(stored.stream()
                        .map(row -> stage.staged(row, true, false, 0, (target, key) -> 0))
                        .toList()));
                database.execute(new TableSql(database, table).insertAll(stage));
            } else {
                database.copy(table.bound().sql(), table.bound().columns(), stored);
            }
        }
    }

    @Override
    public void merge(Share share, BiPredicate<TargetTable, Row> exists, List<Merge> steps) throws SQLException {
        Staging staging = new Staging(Stages.of(database), tables);
        staging.fill(List.of(share), exists);
        database.execute(staging.merge(steps));
    }

    @Override
    public Map<Integer, SQLException> tryEach(
            List<Share> trials, BiPredicate<TargetTable, Row> exists, List<Merge> steps) throws SQLException {
        Staging staging = new Staging(Stages.ofTrials(database), tables);
        staging.fill(trials, exists);
        boolean onlyInserts =
                trials.stream().flatMap(trial -> trial.scope().stream()).allMatch(List::isEmpty);
        return database.target()
                .tryEach(
                        database.jdbc(),
                        new Trials(
                                trials.size(),
                                staging.anyInScope(),
                                onlyInserts ? List.of() : staging.merge(steps),
                                staging.insert()));
    }
}
