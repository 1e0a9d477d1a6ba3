package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** All that is done to a contract's tables, a set of rows at a time, in the open transaction of one connection. Rows go in and come out as the engine makes them, with a key wherever the tables hold an id. */
public interface TableOperations {
    /** One step in making a table match its staged rows. */
    sealed interface Merge {
        TargetTable table();

        /**
         * Deletes the rows of the documents in scope that are not staged.
         *
         * @param unlessParentOf rows that still have a child in one of these tables stay
         */
        record DeleteMissing(TargetTable table, List<TargetTable> unlessParentOf) implements Merge {}

        /** Updates the rows that differ from the staged ones. */
        record UpdateChanged(TargetTable table) implements Merge {}

        record InsertMissing(TargetTable table) implements Merge {}
    }

    /** Receives a key that exists. */
    interface Found {
        /**
         * @param index the key's place among those that were looked for
         * @param documentKey of the document that its row is part of, as the table spells it; null if it has no root
         */
        void accept(int index, @Nullable String documentKey);
    }

    void findKeys(TargetTable table, List<Row> keys, Found found) throws SQLException;

    /** For each of these keys that exists, its row's values in the given columns, which need not be the contract's. */
    Map<String, Row> valuesOf(TargetTable table, List<String> keys, List<StoredColumn> columns) throws SQLException;

    /** Spells the key of each row that has a whole one, in the table's order. */
    void eachKey(TargetTable table, Consumer<String> keys) throws SQLException;

    /** For each key of its root table, the table's rows that a new version of that document would replace. For each key of a shared table, its row. */
    List<List<Row>> read(TargetTable table, List<Row> rootKeys) throws SQLException;

    /** For each key of the root table, the rows of each table, with the shared rows that they refer to. */
    List<List<List<Row>>> readDocuments(TargetTable root, List<Row> rootKeys) throws SQLException;

    /**
     * @param documents as {@link #readDocuments} gives them; empty if they were too large, or have a long value
     * @param bytes for each document, an estimate of the heap that its rows take
     */
    record Glance(Optional<List<List<List<Row>>>> documents, List<Long> bytes) {}

    /** Reads the documents if that takes no more heap than this, and in any case finds out their sizes. */
    Glance glance(TargetTable root, List<Row> rootKeys, long mostBytes) throws SQLException;

    /** What each constant default that stands in for a null gives. */
    Map<StoredColumn, Object> defaults() throws SQLException;

    /**
     * Bulk-loads rows whose keys the tables lack.
     *
     * @param rows by table
     */
    void insert(List<List<Row>> rows) throws SQLException;

    /**
     * What one document, or many, bring to a merge. Both lists are by table.
     *
     * @param scope for each root table, the keys of the documents that are replaced or removed
     * @param renewed whether a row is of a new version, so that its nulls take a clock's or a sequence's default anew
     */
    record Share(List<List<Row>> scope, List<List<Row>> rows, BiPredicate<TargetTable, Row> renewed) {}

    /**
     * Stages the rows, and takes the steps in order.
     *
     * @param exists whether a row's free key was in the table. One that was not is only ever inserted, so if another
     *     writer has taken it since, the insert fails where an update would have stolen the row
     */
    void merge(Share share, BiPredicate<TargetTable, Row> exists, List<Merge> steps) throws SQLException;

    /**
     * Has the database write documents one after another, in one request, and go on after those that it refuses. The
     * caller must roll the transaction back.
     *
     * @param trials one with nothing in scope is only inserted
     * @param exists as for {@link #merge}
     * @param steps of each merge
     * @return the errors, by the place of the trial. It may stop after any of them
     */
    Map<Integer, SQLException> tryEach(List<Share> trials, BiPredicate<TargetTable, Row> exists, List<Merge> steps)
            throws SQLException;
}
