package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.TargetConnection;
import dev.xshred.database.ledger.PipelineTables;
import dev.xshred.database.ledger.RootTables;
import java.sql.SQLException;
import java.util.List;

/**
 * Keeps the ledger's view of a pipeline's tables true. Ownership is followed through the root table, so a row that hangs
 * from another root would pass for ours wherever two keys happen to be equal.
 */
final class TableClaims {
    private final TargetConnection database;
    private final Tables tables;
    private final String pipeline;
    private final RootTables roots;
    private final PipelineTables recorded;

    TableClaims(TargetConnection database, StoredSchema ledger, Tables tables, String pipeline) {
        this.database = database;
        this.tables = tables;
        this.pipeline = pipeline;
        this.roots = new RootTables(database, ledger);
        this.recorded = new PipelineTables(database, ledger, pipeline);
    }

    /** Records the tables as the pipeline's, unless another's rows are in the way. The caller commits. */
    void claim() throws SQLException {
        String root = tables.rootName();
        for (PipelineTables.Use use : recorded.own()) {
            // If it was dropped and not renamed, its successor is empty, and so will be refilled.
            if (use.isRoot() && !use.table().equals(root) && !exists(use.table())) {
                roots.rename(use.table(), root);
            }
        }
        requireOwnChildTables();
        for (PipelineTables.Use use : recorded.ofOthers()) {
            boolean isOurs = use.table().equals(root) || tables.childNames().contains(use.table());
            if (isOurs && !use.isRoot() && !use.rootTable().equals(root) && exists(use.rootTable())) {
                throw shared(
                        "the table " + use.table() + " is below " + use.rootTable() + ", the root table",
                        use.pipeline());
            }
        }
        recorded.record(root, tables.childNames());
    }

    void requireOwnChildTables() throws SQLException {
        RootTables.Use use = roots.ofAnother(pipeline, tables.childNames()).orElse(null);
        if (use != null) {
            throw shared("the child table " + use.rootTable() + " is the root table", use.pipeline());
        }
    }

    /** @param name a schema and a table with a dot between them, either of which may have dots of its own */
    private boolean exists(String name) throws SQLException {
        for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
            if (!database.target()
                    .tables(database.jdbc(), name.substring(0, dot), List.of(name.substring(dot + 1)))
                    .isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private static SetupException shared(String how, String other) {
        return new SetupException(how + " of the pipeline " + other + ", whose rows would be changed or deleted;"
                + " give one of them another table or, if that pipeline is retired, delete its entries from"
                + " xshred_documents");
    }
}
