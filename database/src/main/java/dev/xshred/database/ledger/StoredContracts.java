package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;

/** The contract that a pipeline last started to load under, in the connection's open transaction. */
public final class StoredContracts {
    private static final String CURRENT = "current";
    private static final String OWN = " WHERE pipeline = ? AND stage = '" + CURRENT + "'";

    private final TargetConnection database;
    private final BoundTable table;
    private final String pipeline;

    public StoredContracts(TargetConnection database, StoredSchema ledger, String pipeline) {
        this.database = database;
        this.table = BoundTable.of(LedgerTables.CONTRACTS, ledger, database.dialect());
        this.pipeline = pipeline;
    }

    public void record(String fingerprint, String json) throws SQLException {
        String name = StoredText.escape(pipeline);
        if (!database.exists("SELECT 1 FROM " + table.sql() + OWN + " AND fingerprint = ?", name, fingerprint)) {
            database.update("DELETE FROM " + table.sql() + OWN, name);
            OffsetDateTime now = OffsetDateTime.now(ZoneOffset.UTC);
            database.copy(
                    table.sql(),
                    table.columns(),
                    List.of(StoredText.row(pipeline, CURRENT, 1, LedgerTables.FORMAT, fingerprint, json, now)));
        }
    }
}
