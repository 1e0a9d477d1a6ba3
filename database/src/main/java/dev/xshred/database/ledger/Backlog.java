package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the entries that a change of the contract has work for, in the connection's open transaction. */
public final class Backlog {
    private static final String LOADED = "status = '" + Status.LOADED + "'";

    private final TargetConnection database;
    private final BoundTable documents;
    private final String pipeline;

    public Backlog(TargetConnection database, StoredSchema ledger, String pipeline) {
        this.database = database;
        this.documents = BoundTable.of(LedgerTables.DOCUMENTS, ledger, database.dialect());
        this.pipeline = StoredText.escape(pipeline);
    }

    /** Those that another contract has shredded. */
    public void outdated(String contract, Status status, Consumer<Sought> entries) throws SQLException {
        each(documents.sql(), "contract <> ? AND status = '" + status + "'", entries, contract);
    }

    /** Every {@code step}-th loaded document. */
    public void sample(long step, Consumer<Sought> entries) throws SQLException {
        each(
                "(SELECT pipeline, " + Sought.COLUMNS
                        + ", ROW_NUMBER() OVER (PARTITION BY pipeline ORDER BY source_key) AS place FROM "
                        + documents.sql() + " WHERE " + LOADED + ") numbered",
                "place % " + step + " = 0",
                entries);
    }

    /** Those that count as deleted, and still have rows. */
    public void deletedWithRows(Consumer<Sought> entries) throws SQLException {
        each(
                documents.sql(),
                "status IN ('" + Status.DELETED + "', '" + Status.REPLACED + "') AND document_key IS NOT NULL",
                entries);
    }

    /** Those for which existing rows were kept instead of the document's own. */
    public void withOthersRows(Consumer<Sought> entries) throws SQLException {
        each(documents.sql(), "kept_for IS NOT NULL AND document_key IS NOT NULL", entries);
    }

    private void each(String from, String condition, Consumer<Sought> entries, String... values) throws SQLException {
        database.execute(database.target().alterations(database).forWholeTables());
        database.query(
                "SELECT " + Sought.COLUMNS + " FROM " + from + " WHERE pipeline = ? AND " + condition
                        + " ORDER BY applied_partition, applied_offset",
                0,
                row -> entries.accept(Sought.read(row)),
                Stream.concat(Stream.of(pipeline), Stream.of(values)).toArray());
    }

    /** How many more rows a root table has than documents that own one, counted at one moment. */
    public long strays(String table, String tableId) throws SQLException {
        long[] count = {0};
        database.execute(database.target().alterations(database).forWholeTables());
        database.query(
                "SELECT (SELECT SUM(CAST(1 AS bigint)) FROM " + table + "), (SELECT SUM(CAST(1 AS bigint)) FROM "
                        + documents.sql() + " WHERE pipeline = ? AND root_table = ? AND document_key IS NOT NULL)",
                0,
                row -> count[0] = row.getLong(1) - row.getLong(2),
                pipeline,
                StoredText.escape(tableId));
        return Math.max(0, count[0]);
    }

    /**
     * Records loaded documents under a new contract that gives them the same values. Those with findings are left,
     * since findings name the former columns.
     */
    public void restamp(List<String> sourceKeys, String former, String contract) throws SQLException {
        // Locked first, in the order that every writer keeps.
        List<Row> keys = Ledger.keys(StoredText.unescape(pipeline), sourceKeys);
        database.lookUp(
                documents.key(),
                keys,
                given -> database.target()
                        .selectLocked(
                                "d.format", given, documents.sql(), "d", database.equalKeys("d", documents.key())),
                row -> {});
        database.lookUp(
                documents.key(),
                keys,
                given -> "UPDATE " + documents.sql() + " SET contract = " + literal(contract) + " WHERE " + LOADED
                        + " AND findings = 0 AND contract = " + literal(former) + " AND "
                        + database.target()
                                .matchesAnyKey(
                                        documents.sql(), given, alias -> database.equalKeys(alias, documents.key())),
                row -> {});
    }

    private String literal(String fingerprint) {
        return database.target().literal(fingerprint, documents.column("contract"));
    }
}
