package dev.xshred.database.load;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.TargetConnection;
import dev.xshred.database.schema.LoadOrder;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Writes one round's rows: known documents through the staging tables, then new ones straight into the tables. */
final class RowWriter {
    private final TargetConnection database;
    private final Tables tables;
    private final List<TableSql> statements;

    /** Tables that staying rows may refer to until they have been updated, so that gone rows are deleted last. */
    private final Set<TargetTable> deletedLast = new HashSet<>();

    /** For each table, the child tables whose rows may still be there when its gone rows are first deleted. */
    private final Map<TargetTable, List<TargetTable>> lingeringChildren = new HashMap<>();

    private final Set<TargetTable> selfReferring = new HashSet<>();

    RowWriter(TargetConnection database, Tables tables, Layout layout, StoredSchema schema) {
        this.database = database;
        this.tables = tables;
        this.statements = tables.all().stream()
                .map(table -> new TableSql(database, table))
                .toList();
        for (TargetTable table : tables.all()) {
            List<String> referred = LoadOrder.extraReferences(table.bound().table(), layout, schema);
            referred.forEach(name -> deletedLast.add(tables.all().get(layout.indexOf(name))));
            if (table.bound().table().enclosing() != null || referred.contains(table.name())) {
                selfReferring.add(table);
                deletedLast.add(table);
            }
        }
        for (TargetTable table : childrenFirst()) {
            if (table.parent() != null && (table.keyIsFree() || lingers(table))) {
                lingeringChildren
                        .computeIfAbsent(table.parent(), any -> new ArrayList<>())
                        .add(table);
            }
        }
    }

    TableSql sql(TargetTable table) {
        return statements.get(table.index());
    }

    /**
     * Brings the rows of known documents to their new versions. Gone rows go first, to free their unique values; a
     * gone row that a moving row still hangs from goes after the move.
     *
     * @param removed the keys of documents that lose all their rows
     */
    void replace(List<Step> known, Set<String> removed, Ownership ownership) throws SQLException {
        if (known.isEmpty() && removed.isEmpty()) {
            return;
        }
        stageScope(known, removed);
        Set<TargetTable> staged = new HashSet<>();
        for (TargetTable table : tables.all()) {
            List<Row> rows = rowsOf(known, table);
            if (!rows.isEmpty()) {
                sql(table).stage(rows, ownership::exists);
                staged.add(table);
            }
        }
        List<TargetTable> losing = childrenFirst();
        if (removed.isEmpty()) {
            losing.remove(tables.root());
        }
        List<String> batch = new ArrayList<>();
        for (TargetTable table : losing) {
            if (!deletedLast.contains(table)) {
                batch.add(sql(table)
                        .deleteGone(staged.contains(table), lingeringChildren.getOrDefault(table, List.of())));
            }
        }
        tables.inLoadOrder().stream().filter(staged::contains).forEach(table -> batch.addAll(upsert(table)));
        // A row taken from another document brings that one's children into scope.
        boolean moved = ownership.movesRows();
        for (TargetTable table : losing) {
            if (moved || lingers(table)) {
                batch.add(sql(table).deleteGone(staged.contains(table), List.of()));
            }
        }
        database.execute(batch);
    }

    /** Loads documents of which the tables have nothing. */
    void add(List<Step> fresh) throws SQLException {
        for (TargetTable table : tables.inLoadOrder()) {
            List<Row> rows = rowsOf(fresh, table);
            if (rows.stream().anyMatch(table::needsDefault)) {
                sql(table).stage(rows, row -> false);
                database.execute(sql(table).insertAll());
            } else {
                database.copy(table.bound().sql(), table.bound().columns(), rows);
            }
        }
    }

    private List<String> upsert(TargetTable table) {
        List<String> update = sql(table).updateChanged();
        List<String> insert = sql(table).insertMissing();
        // An update may free a unique value for an insert, but may also refer to a new row of its own table.
        return (selfReferring.contains(table) ? Stream.of(insert, update) : Stream.of(update, insert))
                .flatMap(List::stream)
                .toList();
    }

    private void stageScope(List<Step> known, Set<String> removed) throws SQLException {
        TargetTable root = tables.root();
        List<StoredColumn> key = root.bound().key();
        Map<String, Row> scope = new LinkedHashMap<>();
        removed.forEach(document -> scope.put(document, DocumentKeys.parse(document, key)));
        known.forEach(
                step -> scope.put(step.documentKey(), root.keyOf(step.rows(root).get(0))));
        database.stage(database.target().stageName(TableSql.SCOPE), key, key, List.copyOf(scope.values()));
    }

    private boolean lingers(TargetTable table) {
        return deletedLast.contains(table) || lingeringChildren.containsKey(table);
    }

    private List<TargetTable> childrenFirst() {
        List<TargetTable> reversed = new ArrayList<>(tables.inLoadOrder());
        Collections.reverse(reversed);
        return reversed;
    }

    private static List<Row> rowsOf(List<Step> steps, TargetTable table) {
        List<Row> rows = new ArrayList<>();
        steps.forEach(step -> rows.addAll(step.rows(table)));
        return rows;
    }
}
