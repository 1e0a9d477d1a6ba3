package dev.xshred.database.ledger;

import dev.xshred.database.schema.BoundTable;
import dev.xshred.database.schema.StoredSchema;
import dev.xshred.database.schema.TargetConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Which pipelines fill which tables below their root, in the connection's open transaction. */
public final class ChildTables {
    private final TargetConnection database;
    private final BoundTable table;
    private final String documents;
    private final String pipeline;

    public ChildTables(TargetConnection database, StoredSchema ledger, String pipeline) {
        this.database = database;
        this.table = BoundTable.of(LedgerTables.CHILD_TABLES, ledger, database.dialect());
        this.documents = BoundTable.of(LedgerTables.DOCUMENTS, ledger, database.dialect())
                .sql();
        this.pipeline = pipeline;
    }

    /** Takes the place of the pipeline's earlier list. */
    public void record(List<String> names) throws SQLException {
        Set<String> recorded = new HashSet<>();
        database.query(
                "SELECT table_name FROM " + table.sql() + " WHERE pipeline = ?",
                0,
                row -> recorded.add(StoredText.unescape(row.getString(1))),
                StoredText.escape(pipeline));
        if (!recorded.equals(Set.copyOf(names))) {
            database.update("DELETE FROM " + table.sql() + " WHERE pipeline = ?", StoredText.escape(pipeline));
            database.copy(
                    table.sql(),
                    table.columns(),
                    names.stream()
                            .map(name -> StoredText.row(pipeline, name, LedgerTables.FORMAT))
                            .toList());
        }
    }

    /** Any other pipeline that has documents, and this table among their children. */
    public Optional<String> anotherWith(String name) throws SQLException {
        List<String> found = new ArrayList<>();
        database.query(
                "SELECT c.pipeline FROM " + table.sql() + " c WHERE c.table_name = ? AND c.pipeline <> ? AND EXISTS"
                        + " (SELECT 1 FROM " + documents + " d WHERE d.pipeline = c.pipeline)",
                1,
                row -> found.add(StoredText.unescape(row.getString(1))),
                StoredText.escape(name),
                StoredText.escape(pipeline));
        return found.stream().findFirst();
    }
}
