package dev.xshred.database.load;

import dev.xshred.database.decide.Policy;
import dev.xshred.database.decide.SharedWrites;
import dev.xshred.database.decide.WritePlan;
import dev.xshred.database.dialect.DocumentKeys;
import dev.xshred.database.dialect.TableOperations;
import dev.xshred.database.dialect.TableOperations.Merge;
import dev.xshred.database.dialect.TableOperations.Share;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.AuditColumns;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Applies a plan's rows: known documents through the staging tables, then new ones straight into the tables. */
final class RowWriter {
    private final TableOperations operations;
    private final Policy policy;
    private final TargetTables tables;
    private final List<AuditColumns> audits;
    private final List<TargetTable> childrenFirst;

    /** Tables that staying rows may refer to until they have been updated, so that gone rows are deleted last. */
    private final Set<TargetTable> deletedLast = new HashSet<>();

    /** For each table, the child tables whose rows may still be there when its gone rows are first deleted. */
    private final Map<TargetTable, List<TargetTable>> lingeringChildren = new HashMap<>();

    private final Set<TargetTable> selfReferring = new HashSet<>();

    RowWriter(TableOperations operations, Policy policy) {
        this.operations = operations;
        this.policy = policy;
        this.tables = policy.tables();
        this.audits = tables.all().stream()
                .map(table -> new AuditColumns(table.bound()))
                .toList();
        this.childrenFirst = new ArrayList<>(tables.ofDocuments());
        Collections.reverse(childrenFirst);
        for (TargetTable table : childrenFirst) {
            List<TargetTable> referred = tables.references(table);
            deletedLast.addAll(referred);
            if (table.bound().table().enclosing() != null || referred.contains(table)) {
                selfReferring.add(table);
                deletedLast.add(table);
            }
        }
        for (TargetTable table : childrenFirst) {
            if (table.parent() != null && (table.keyIsFree() || lingers(table))) {
                lingeringChildren
                        .computeIfAbsent(table.parent(), any -> new ArrayList<>())
                        .add(table);
            }
        }
    }

    void insertShared(SharedWrites writes) throws SQLException {
        operations.insert(withClock(writes.inserted()));
    }

    void updateShared(SharedWrites writes) throws SQLException {
        if (!writes.updated().stream().allMatch(List::isEmpty)) {
            operations.merge(
                    new Share(tables.noRows(), withClock(writes.updated()), among(writes.renewed())),
                    (table, row) -> true,
                    tables.shared().stream()
                            .<Merge>map(Merge.UpdateChanged::new)
                            .toList());
        }
    }

    void apply(WritePlan.RowChanges changes) throws SQLException {
        if (changes.touchesKnownRows()) {
            operations.merge(
                    new Share(
                            scope(changes.removed(), changes.replaced()), rowsOf(changes.replaced()), renewed(changes)),
                    exists(changes),
                    steps(changes));
        }
        operations.insert(rowsOf(changes.inserted()));
    }

    /** Finds the documents that the database refuses, and leaves the transaction to be rolled back. They come by arrival. */
    Map<Integer, SQLException> tryEach(WritePlan.RowChanges changes) throws SQLException {
        List<Share> trials = new ArrayList<>();
        for (WritePlan.DocumentChange change : changes.documents()) {
            List<Content.Rows> written = Stream.ofNullable(change.rows()).toList();
            List<DocumentId> removed = Stream.ofNullable(change.removed()).toList();
            trials.add(new Share(
                    scope(removed, change.isNew() && removed.isEmpty() ? List.of() : written),
                    rowsOf(written),
                    (table, row) -> !change.isRepeat()));
        }
        Map<Integer, SQLException> errors = new HashMap<>();
        if (!trials.isEmpty()) {
            operations
                    .tryEach(trials, exists(changes), steps(changes))
                    .forEach((trial, error) ->
                            errors.put(changes.documents().get(trial).arrival(), error));
        }
        return errors;
    }

    private List<List<Row>> scope(List<DocumentId> removed, List<Content.Rows> replaced) {
        List<List<Row>> scope = tables.noRows();
        for (DocumentId document : removed) {
            TargetTable root = policy.rootOf(document);
            scope.get(root.index()).add(DocumentKeys.parse(document.key(), root));
        }
        replaced.forEach(rows -> scope.get(rows.root())
                .add(tables.all().get(rows.root()).keyOf(rows.keys().get(0).row())));
        return scope;
    }

    private static BiPredicate<TargetTable, Row> exists(WritePlan.RowChanges changes) {
        return among(changes.existing());
    }

    private BiPredicate<TargetTable, Row> renewed(WritePlan.RowChanges changes) {
        Set<FreeKey> keys = new HashSet<>();
        for (WritePlan.DocumentChange change : changes.documents()) {
            Content.Rows rows = change.rows();
            if (rows != null && !change.isNew() && !change.isRepeat()) {
                childrenFirst.stream()
                        .filter(TargetTable::hasVaryingDefault)
                        .forEach(table ->
                                rows.tables().get(table.index()).forEach(row -> keys.add(FreeKey.of(table, row))));
            }
        }
        return among(keys);
    }

    private static BiPredicate<TargetTable, Row> among(Set<FreeKey> keys) {
        return (table, row) -> keys.contains(FreeKey.of(table, row));
    }

    /**
     * Vanished rows are deleted first, to free their unique values. One that is still the parent of a moving row is
     * deleted after the move.
     */
    private List<Merge> steps(WritePlan.RowChanges changes) {
        List<TargetTable> losing = new ArrayList<>(childrenFirst);
        // A login that removes no document needs no right to delete from a root table.
        losing.removeIf(table -> table.parent() == null && changes.removed().isEmpty());
        List<Merge> steps = new ArrayList<>();
        for (TargetTable table : losing) {
            if (!deletedLast.contains(table)) {
                steps.add(new Merge.DeleteMissing(table, lingeringChildren.getOrDefault(table, List.of())));
            }
        }
        for (TargetTable table : tables.ofDocuments()) {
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

    /** By table, without the shared rows. */
    private List<List<Row>> rowsOf(List<Content.Rows> documents) {
        List<List<Row>> rows = tables.noRows();
        for (Content.Rows document : documents) {
            for (TargetTable table : childrenFirst) {
                rows.get(table.index()).addAll(document.tables().get(table.index()));
            }
        }
        return withClock(rows);
    }

    private List<List<Row>> withClock(List<List<Row>> rows) {
        OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC);
        return IntStream.range(0, rows.size())
                .mapToObj(table -> audits.get(table).withClock(rows.get(table), now))
                .toList();
    }
}
