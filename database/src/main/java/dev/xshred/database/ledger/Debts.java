package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/**
 * The pending foreign keys, which were left out of new tables and are still to be added. Uses the connection's open
 * transaction.
 */
public final class Debts {

    /**
     * Stored as names and not as SQL, or anyone who can write to the ledger could make a table's owner run any
     * statement.
     */
    public record Reference(List<String> columns, String table, List<String> referred) {}

    /**
     * The tables go by their {@linkplain TableIds ids}.
     *
     * @param postponed how often a sink has said that it is still filling the table
     */
    public record Debt(String table, int ordinal, Reference reference, long postponed) {}

    private final TargetConnection database;
    private final StoredSchema ledger;

    public Debts(TargetConnection database, StoredSchema ledger) {
        this.database = database;
        this.ledger = ledger;
    }

    /** Empty also if the ledger predates this table, or the login may not read them. */
    public List<Debt> all() throws SQLException {
        List<Debt> debts = new ArrayList<>();
        if (LedgerTables.isReadable(ledger, LedgerTables.OWED)
                && LedgerTables.isReadable(ledger, LedgerTables.CATALOG)) {
            database.query(
                    "SELECT format, table_id, ordinal, definition, postponed FROM " + table().sql()
                            + " ORDER BY table_id, ordinal",
                    0,
                    row -> {
                        LedgerTables.checkFormat(row.getInt(1));
                        debts.add(new Debt(
                                StoredText.unescape(row.getString(2)),
                                row.getInt(3),
                                JsonMapper.shared().readValue(StoredText.unescape(row.getString(4)), Reference.class),
                                row.getLong(5)));
                    });
        }
        return debts;
    }

    /** For a table that has just been created. It replaces the pending keys of any former table of that name. */
    public void note(String table, List<Reference> references) throws SQLException {
        database.update("DELETE FROM " + table().sql() + " WHERE table_id = ?", StoredText.escape(table));
        database.copy(
                table().sql(),
                table().columns(),
                IntStream.range(0, references.size())
                        .mapToObj(i -> StoredText.row(
                                table,
                                i + 1,
                                LedgerTables.FORMAT,
                                JsonMapper.shared().writeValueAsString(references.get(i)),
                                0L))
                        .toList());
    }

    public void postpone(Debt debt) throws SQLException {
        database.update(
                "UPDATE " + table().sql() + " SET postponed = postponed + 1 WHERE table_id = ? AND ordinal = ?",
                StoredText.escape(debt.table()),
                debt.ordinal());
    }

    public void strikeOff(Debt debt) throws SQLException {
        database.update(
                "DELETE FROM " + table().sql() + " WHERE table_id = ? AND ordinal = ?",
                StoredText.escape(debt.table()),
                debt.ordinal());
    }

    private BoundTable table() {
        return BoundTable.of(LedgerTables.OWED, ledger, database.dialect());
    }
}
