package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Which pipelines fill which tables, in the connection's open transaction. */
public final class PipelineTables {
    public record Use(String pipeline, String table, String rootTable) {
        public boolean isRoot() {
            return table.equals(rootTable);
        }
    }

    private final TargetConnection database;
    private final BoundTable table;
    private final String documents;
    private final String pipeline;

    public PipelineTables(TargetConnection database, StoredSchema ledger, String pipeline) {
        this.database = database;
        this.table = BoundTable.of(LedgerTables.PIPELINE_TABLES, ledger, database.dialect());
        this.documents = BoundTable.of(LedgerTables.DOCUMENTS, ledger, database.dialect())
                .sql();
        this.pipeline = pipeline;
    }

    /** Takes the place of the pipeline's earlier list. */
    public void record(Map<String, String> rootOfEach) throws SQLException {
        Set<Use> wanted = rootOfEach.entrySet().stream()
                .map(use -> new Use(pipeline, use.getKey(), use.getValue()))
                .collect(Collectors.toSet());
        if (!Set.copyOf(own()).equals(wanted)) {
            database.update("DELETE FROM " + table.sql() + " WHERE pipeline = ?", StoredText.escape(pipeline));
            database.copy(
                    table.sql(),
                    table.columns(),
                    wanted.stream()
                            .map(use -> StoredText.row(pipeline, use.table(), LedgerTables.FORMAT, use.rootTable()))
                            .toList());
        }
    }

    public List<Use> own() throws SQLException {
        return read("c.pipeline = ?", StoredText.escape(pipeline));
    }

    /** Those of the other pipelines that have documents. */
    public List<Use> ofOthers() throws SQLException {
        return read(
                "c.pipeline <> ? AND EXISTS (SELECT 1 FROM " + documents + " d WHERE d.pipeline = c.pipeline)",
                StoredText.escape(pipeline));
    }

    /** Those of every pipeline. */
    public List<Use> all() throws SQLException {
        return read("1 = 1");
    }

    private List<Use> read(String condition, Object... values) throws SQLException {
        List<Use> found = new ArrayList<>();
        database.query(
                "SELECT c.format, c.pipeline, c.table_name, c.root_table FROM " + table.sql() + " c WHERE " + condition,
                0,
                row -> {
                    LedgerTables.checkFormat(row.getInt(1));
                    found.add(new Use(
                            StoredText.unescape(row.getString(2)),
                            StoredText.unescape(row.getString(3)),
                            StoredText.unescape(row.getString(4))));
                },
                values);
        return found;
    }
}
