package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.ledger.PipelineTables;
import dev.xshred.database.ledger.RootTables;
import dev.xshred.database.ledger.TableIds;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Keeps the ledger's record of a pipeline's tables up to date. Ownership is followed through the root table, so a child
 * row of another root table would be mistaken for ours wherever two keys happen to be equal.
 */
final class TableRegistration {
    private final TargetConnection database;
    private final String pipeline;
    private final RootTables roots;
    private final TableIds ids;
    private final List<String> tableIds;
    private final List<String> children;

    /** Records the tables as the pipeline's, unless another's rows are in the way. The caller commits. */
    TableRegistration(TargetConnection database, StoredSchema ledger, TargetTables tables, TargetSettings settings)
            throws SQLException {
        this.database = database;
        this.pipeline = settings.pipeline();
        boolean isLive = settings.side().isLive();
        this.roots = new RootTables(database, ledger);
        this.ids = new TableIds(database, ledger);
        PipelineTables recorded = new PipelineTables(database, ledger, pipeline);
        List<String> names = tables.qualifiedNames();
        followRename(
                isLive ? recorded.own() : List.of(),
                tables.roots().stream().map(root -> names.get(root.index())).toList());
        for (String name : names) {
            ids.register(name, false);
        }
        this.tableIds = names.stream().map(ids::idOf).toList();
        // A shared table is below no root, and any pipeline may refer to it.
        Map<String, String> rootOfEach = tables.ofDocuments().stream()
                .collect(Collectors.toMap(
                        table -> tableIds.get(table.index()),
                        table -> tableIds.get(table.root().index())));
        this.children = rootOfEach.keySet().stream()
                .filter(table -> !table.equals(rootOfEach.get(table)))
                .toList();
        requireOwnChildTables();
        for (PipelineTables.Use use : recorded.ofOthers()) {
            if (tableIds.contains(use.table())
                    && !use.isRoot()
                    && !use.rootTable().equals(rootOfEach.get(use.table()))
                    && exists(ids.nameOf(use.rootTable()))) {
                throw shared(
                        "the table " + ids.nameOf(use.table()) + " is below " + ids.nameOf(use.rootTable())
                                + ", the root table",
                        use.pipeline());
            }
        }
        if (isLive) {
            recorded.record(rootOfEach);
        }
    }

    /** In the order of the layout. */
    List<String> ids() {
        return tableIds;
    }

    /** If the former root table was dropped and not renamed, its successor is empty, and so will be refilled. */
    private void followRename(List<PipelineTables.Use> former, List<String> rootNames) throws SQLException {
        List<String> added = new ArrayList<>(rootNames);
        former.stream().filter(PipelineTables.Use::isRoot).forEach(use -> added.remove(ids.nameOf(use.table())));
        if (added.size() != 1) {
            return;
        }
        String name = added.get(0);
        for (PipelineTables.Use use : former) {
            String formerName = ids.nameOf(use.table());
            if (!use.isRoot() || exists(formerName)) {
                continue;
            }
            if (roots.hasDocuments(ids.idOf(name))) {
                roots.merge(use.table(), ids.idOf(name));
            } else {
                ids.rename(use.table(), name);
            }
        }
    }

    void requireOwnChildTables() throws SQLException {
        RootTables.Use use = roots.ofAnother(pipeline, children).orElse(null);
        if (use != null) {
            throw shared("the child table " + ids.nameOf(use.rootTable()) + " is the root table", use.pipeline());
        }
    }

    /** @param name a schema and a table with a dot between them, either of which may have dots of its own */
    private boolean exists(String name) throws SQLException {
        for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
            if (database
                    .target()
                    .tables(database.jdbc(), name.substring(0, dot), List.of(name.substring(dot + 1)))
                    .stream()
                    .anyMatch(table -> !table.traits().isView())) {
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
