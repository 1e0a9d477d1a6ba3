package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads documents' rows back as the engine would make them: with keys in place of ids, and with their shared rows. */
final class DocumentReader {
    private final TargetConnection database;
    private final TargetTables tables;
    private final Ids ids;

    DocumentReader(TargetConnection database, TargetTables tables) {
        this.database = database;
        this.tables = tables;
        this.ids = new Ids(database, tables);
    }

    /** See {@link TableOperations#findKeys}. */
    void findKeys(TargetTable table, List<Row> keys, TableOperations.Found found) throws SQLException {
        TableSql sql = new TableSql(database, table);
        List<Integer> places = new ArrayList<>();
        List<Row> documents = new ArrayList<>();
        ids.lookUp(table, keys, sql::documentsOf, (place, row) -> {
            places.add(place);
            documents.add(database.read(row, 2, sql.rootKey()));
        });
        Iterator<Integer> each = places.iterator();
        ids.natural(sql.rootKeyColumns(), documents).forEach(key -> found.accept(each.next(), Keys.spellIfWhole(key)));
    }

    /** See {@link TableOperations#read}. */
    List<List<Row>> read(TargetTable table, List<Row> rootKeys) throws SQLException {
        List<List<Row>> rows =
                rootKeys.stream().<List<Row>>map(key -> new ArrayList<>()).toList();
        ids.lookUp(
                table.root(),
                rootKeys,
                new TableSql(database, table)::rowsBelow,
                (place, row) ->
                        rows.get(place).add(database.read(row, 2, table.bound().columns())));
        translate(table, rows);
        return rows;
    }

    List<List<List<Row>>> readDocuments(TargetTable root, List<Row> rootKeys) throws SQLException {
        List<List<List<Row>>> documents =
                rootKeys.stream().map(key -> tables.noRows()).toList();
        for (TargetTable table : family(root)) {
            Iterator<List<Row>> read = read(table, rootKeys).iterator();
            documents.forEach(document -> document.get(table.index()).addAll(read.next()));
        }
        addSharedRows(documents);
        return documents;
    }

    TableOperations.Glance glance(TargetTable root, List<Row> rootKeys, long mostBytes) throws SQLException {
        SizedRows read = new SizedRows(rootKeys.size(), tables.all().size(), mostBytes);
        for (TargetTable table : family(root)) {
            List<StoredColumn> columns = table.bound().columns();
            ids.lookUp(
                    root,
                    rootKeys,
                    new TableSql(database, table)::shortRowsBelow,
                    (place, row) -> read.add(
                            place, table.index(), database.read(row, 2, columns), row.getLong(2 + columns.size())));
        }
        TableOperations.Glance glance = read.result();
        List<List<List<Row>>> documents = glance.documents().orElse(List.of());
        for (TargetTable table : family(root)) {
            translate(
                    table,
                    documents.stream()
                            .map(document -> document.get(table.index()))
                            .toList());
        }
        addSharedRows(documents);
        return glance;
    }

    private List<TargetTable> family(TargetTable root) {
        return tables.all().stream().filter(table -> table.root().equals(root)).toList();
    }

    /** Changes the lists. */
    private void translate(TargetTable table, List<List<Row>> stored) throws SQLException {
        Iterator<Row> natural = ids.natural(
                        table.layout().columns(),
                        stored.stream().flatMap(List::stream).toList())
                .iterator();
        stored.forEach(rows -> rows.replaceAll(row -> natural.next()));
    }

    /** Backwards, since one shared row may lead to another. */
    private void addSharedRows(List<List<List<Row>>> documents) throws SQLException {
        List<TargetTable> shared = tables.shared();
        for (int i = shared.size() - 1; i >= 0; i--) {
            TargetTable table = shared.get(i);
            List<Set<String>> referred = documents.stream()
                    .map(document -> referredBy(document, table))
                    .toList();
            Map<String, Row> keys = new LinkedHashMap<>();
            referred.forEach(some -> some.forEach(
                    key -> DocumentKeys.parseIfPossible(key, table).ifPresent(parts -> keys.put(key, parts))));
            Iterator<List<Row>> read = read(table, List.copyOf(keys.values())).iterator();
            Map<String, List<Row>> rows = new HashMap<>();
            keys.keySet().forEach(key -> rows.put(key, read.next()));
            Iterator<Set<String>> each = referred.iterator();
            documents.forEach(document ->
                    each.next().forEach(key -> document.get(table.index()).addAll(rows.getOrDefault(key, List.of()))));
        }
    }

    private Set<String> referredBy(List<List<Row>> document, TargetTable shared) {
        Set<String> keys = new LinkedHashSet<>();
        for (TargetTable table : tables.all()) {
            List<Column> columns = table.layout().columns();
            for (int place = 0; place < columns.size(); place++) {
                for (Row row : shared.name().equals(columns.get(place).refers())
                        ? document.get(table.index())
                        : List.<Row>of()) {
                    Optional.ofNullable((String) row.get(place)).ifPresent(keys::add);
                }
            }
        }
        return keys;
    }
}
