package dev.xshred.database.load;

import dev.xshred.database.decide.WritePlan;
import dev.xshred.database.dialect.TableOperations;
import dev.xshred.database.dialect.TableOperations.Merge;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.DocumentKeys;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Applies a plan's rows: known documents through the staging tables, then new ones straight into the tables. */
final class RowWriter {
    private final TableOperations operations;
    private final TargetTables tables;
    private final List<TargetTable> childrenFirst;

    /** Tables that staying rows may refer to until they have been updated, so that gone rows are deleted last. */
    private final Set<TargetTable> deletedLast = new HashSet<>();

    /** For each table, the child tables whose rows may still be there when its gone rows are first deleted. */
    private final Map<TargetTable, List<TargetTable>> lingeringChildren = new HashMap<>();

    private final Set<TargetTable> selfReferring = new HashSet<>();

    RowWriter(TableOperations operations, TargetTables tables) {
        this.operations = operations;
        this.tables = tables;
        this.childrenFirst = new ArrayList<>(tables.inLoadOrder());
        Collections.reverse(childrenFirst);
        tables.references().forEach((table, referred) -> {
            deletedLast.addAll(referred);
            if (table.bound().table().enclosing() != null || referred.contains(table)) {
                selfReferring.add(table);
                deletedLast.add(table);
            }
        });
        for (TargetTable table : childrenFirst) {
            if (table.parent() != null && (table.keyIsFree() || lingers(table))) {
                lingeringChildren
                        .computeIfAbsent(table.parent(), any -> new ArrayList<>())
                        .add(table);
            }
        }
    }

    void apply(WritePlan.RowChanges changes) throws SQLException {
        if (changes.touchesKnownRows()) {
            stage(changes);
            operations.merge(steps(changes));
        }
        for (TargetTable table : tables.inLoadOrder()) {
            operations.insert(table, rowsOf(changes.inserted(), table));
        }
    }

    /** Finds the documents that the database refuses, and leaves the transaction to be rolled back. They come by arrival. */
    Map<Integer, SQLException> tryEach(WritePlan.RowChanges changes) throws SQLException {
        TargetTable root = tables.root();
        List<TableOperations.Trial> trials = new ArrayList<>();
        for (WritePlan.DocumentChange change : changes.documents()) {
            Content.Rows rows = change.rows();
            List<Row> scope = new ArrayList<>(2);
            if (change.removed() != null) {
                scope.add(DocumentKeys.parse(change.removed(), root.bound().key()));
            }
            if (rows != null && !(change.isNew() && scope.isEmpty())) {
                scope.add(root.keyOf(rows.keys().get(0).row()));
            }
            trials.add(new TableOperations.Trial(scope, rows == null ? List.of() : rows.tables()));
        }
        Map<Integer, SQLException> errors = new HashMap<>();
        if (!trials.isEmpty()) {
            operations
                    .tryEach(
                            trials, (table, row) -> changes.existing().contains(FreeKey.of(table, row)), steps(changes))
                    .forEach((trial, error) ->
                            errors.put(changes.documents().get(trial).arrival(), error));
        }
        return errors;
    }

    private void stage(WritePlan.RowChanges changes) throws SQLException {
        TargetTable root = tables.root();
        List<Row> scope = new ArrayList<>();
        changes.removed()
                .forEach(document ->
                        scope.add(DocumentKeys.parse(document, root.bound().key())));
        rowsOf(changes.replaced(), root).forEach(row -> scope.add(root.keyOf(row)));
        operations.scope(scope);
        for (TargetTable table : tables.all()) {
            operations.stage(
                    table,
                    rowsOf(changes.replaced(), table),
                    row -> changes.existing().contains(FreeKey.of(table, row)));
        }
    }

    /** Gone rows go first, to free their unique values. A gone row that a moving row still hangs from goes after the move. */
    private List<Merge> steps(WritePlan.RowChanges changes) {
        List<TargetTable> losing = new ArrayList<>(childrenFirst);
        if (changes.removed().isEmpty()) {
            losing.remove(tables.root());
        }
        List<Merge> steps = new ArrayList<>();
        for (TargetTable table : losing) {
            if (!deletedLast.contains(table)) {
                steps.add(new Merge.DeleteMissing(table, lingeringChildren.getOrDefault(table, List.of())));
            }
        }
        for (TargetTable table : tables.inLoadOrder()) {
            Merge update = new Merge.UpdateChanged(table);
            Merge insert = new Merge.InsertMissing(table);
            // An update may free a unique value for an insert, but may also refer to a new row of its own table.
            steps.addAll(selfReferring.contains(table) ? List.of(insert, update) : List.of(update, insert));
        }
        // A row taken from another document brings that one's children into scope.
        for (TargetTable table : losing) {
            if (changes.moves() || lingers(table)) {
                steps.add(new Merge.DeleteMissing(table, List.of()));
            }
        }
        return steps;
    }

    private boolean lingers(TargetTable table) {
        return deletedLast.contains(table) || lingeringChildren.containsKey(table);
    }

    private static List<Row> rowsOf(List<Content.Rows> documents, TargetTable table) {
        List<Row> rows = new ArrayList<>();
        documents.forEach(document -> rows.addAll(document.tables().get(table.index())));
        return rows;
    }
}
