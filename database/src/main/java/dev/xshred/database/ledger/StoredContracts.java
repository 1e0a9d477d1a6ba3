package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The contracts that the ledger has of a pipeline, in the connection's open transaction. */
public final class StoredContracts {
    /** What a contract is to its pipeline. */
    public enum Stage {
        /** The sink or {@code load} last started under it, or a migration has switched to it. */
        CURRENT,
        /** A migration has switched from it, and has more to do. */
        LEAVING,
        /** A rollback would return to it. */
        PREVIOUS,
        /** It has side tables. Several contracts may be at this stage. */
        ASIDE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public record Stored(String fingerprint, String json) {}

    private static final String OWN = " WHERE pipeline = ? AND stage = ?";

    private final TargetConnection database;
    private final BoundTable table;
    private final String pipeline;

    public StoredContracts(TargetConnection database, StoredSchema ledger, String pipeline) {
        this.database = database;
        this.table = BoundTable.of(LedgerTables.CONTRACTS, ledger, database.dialect());
        this.pipeline = pipeline;
    }

    /** Empty if the ledger is missing, is older than stored contracts, or does not let the login read them. */
    public static Optional<StoredContracts> in(TargetConnection database, StoredSchema ledger, String pipeline) {
        return LedgerTables.isReadable(ledger, LedgerTables.CONTRACTS)
                ? Optional.of(new StoredContracts(database, ledger, pipeline))
                : Optional.empty();
    }

    public List<Stored> all(Stage stage) throws SQLException {
        List<Stored> found = new ArrayList<>();
        database.query(
                "SELECT format, fingerprint, contract FROM " + table.sql() + OWN + " ORDER BY ordinal",
                0,
                row -> {
                    LedgerTables.checkFormat(row.getInt(1));
                    found.add(new Stored(row.getString(2), StoredText.unescape(row.getString(3))));
                },
                StoredText.escape(pipeline),
                stage.toString());
        return found;
    }

    public Optional<Stored> at(Stage stage) throws SQLException {
        return all(stage).stream().findFirst();
    }

    public boolean has(Stage stage, String fingerprint) throws SQLException {
        return database.exists(
                "SELECT 1 FROM " + table.sql() + OWN + " AND fingerprint = ?",
                StoredText.escape(pipeline),
                stage.toString(),
                fingerprint);
    }

    /** It takes the place of another at that stage, unless there may be several. */
    public void record(Stage stage, String fingerprint, String json) throws SQLException {
        if (!has(stage, fingerprint)) {
            if (stage != Stage.ASIDE) {
                database.execute(List.of(removal(stage)));
            }
            database.copy(
                    table.sql(),
                    table.columns(),
                    List.of(StoredText.row(
                            pipeline,
                            stage.toString(),
                            ordinal(stage, fingerprint),
                            LedgerTables.FORMAT,
                            fingerprint,
                            json,
                            OffsetDateTime.now(ZoneOffset.UTC))));
        }
    }

    // The rest are statements, so that a DBA can run them in one transaction with a change of the tables.

    /** @param fingerprint of the contract that is at the first stage */
    public List<String> copying(Stage from, Stage to, String fingerprint) {
        return List.of(
                to == Stage.ASIDE ? removal(to, fingerprint) : removal(to),
                "INSERT INTO " + table.sql() + " (" + database.list("", table.columns()) + ") SELECT pipeline, '" + to
                        + "', " + ordinal(to, fingerprint) + ", format, fingerprint, contract, recorded_at FROM "
                        + table.sql() + where(from) + " AND fingerprint = " + literal(fingerprint, "fingerprint"));
    }

    public String removal(Stage stage) {
        return "DELETE FROM " + table.sql() + where(stage);
    }

    public String removal(Stage stage, String fingerprint) {
        return removal(stage) + " AND fingerprint = " + literal(fingerprint, "fingerprint");
    }

    /** A query that finds a row if the ledger has another pipeline. */
    public String ofOthers() {
        return "SELECT 1 FROM " + table.sql() + " WHERE pipeline <> " + pipelineAsSql();
    }

    public String pipelineAsSql() {
        return literal(pipeline, "pipeline");
    }

    private String where(Stage stage) {
        return " WHERE pipeline = " + pipelineAsSql() + " AND stage = '" + stage + "'";
    }

    private String literal(String text, String column) {
        return database.target().literal(StoredText.escape(text), table.column(column));
    }

    private static int ordinal(Stage stage, String fingerprint) {
        return stage == Stage.ASIDE ? fingerprint.hashCode() : 1;
    }
}
