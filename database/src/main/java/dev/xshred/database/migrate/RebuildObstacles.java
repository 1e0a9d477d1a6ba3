package dev.xshred.database.migrate;

import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.ledger.Backlog;
import dev.xshred.database.ledger.StoredContracts;
import dev.xshred.database.ledger.TableIds;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Finds what the tables in use have that new ones could not be given. */
final class RebuildObstacles {
    private final Situation at;
    private final Leftovers leftovers;
    private final List<StoredTable> replaced;
    private final List<String> found = new ArrayList<>();

    private RebuildObstacles(Situation at, Leftovers leftovers, List<StoredTable> replaced) {
        this.at = at;
        this.leftovers = leftovers;
        this.replaced = replaced;
    }

    /** @param replaced the tables of the former contract's documents */
    static List<String> of(Situation at, Leftovers leftovers, List<StoredTable> replaced, List<Successor> successors)
            throws SQLException {
        RebuildObstacles obstacles = new RebuildObstacles(at, leftovers, replaced);
        obstacles.ofChanges();
        for (StoredTable table : replaced) {
            obstacles.ofTable(table);
        }
        for (Successor successor : successors) {
            obstacles.ofSuccessor(successor);
        }
        obstacles.ofRows();
        return obstacles.found;
    }

    private void ofChanges() throws SQLException {
        found.addAll(at.obstacles(leftovers));
        found.addAll(at.sharedWithOthers(replaced));
        for (SchemaChange change : at.changes()) {
            boolean isShared = at.layout().tables().stream()
                    .anyMatch(table -> table.name().equals(change.table())
                            && (table.isShared()
                                    || at.names
                                            .former(table)
                                            .filter(Table::isShared)
                                            .isPresent()));
            if (isShared && (change.kind() != SchemaChange.Kind.ADD || change.column() != null)) {
                found.add(
                        change
                                + ", and the rows of a shared table belong to no document, so it cannot be rebuilt. Change it in a migration of its own, or by hand");
            } else if (change.kind() == SchemaChange.Kind.REMOVE && leftovers == Leftovers.KEEP) {
                found.add(change + ", and a rebuild cannot --keep it. With --drop it stays in the former tables");
            }
        }
        if (at.contracts().has(StoredContracts.Stage.ASIDE, at.names.from().fingerprint())
                && leftovers != Leftovers.DROP) {
            found.add("an earlier migration has left side tables for the contract in use. Drop them with --drop");
        }
    }

    private void ofTable(StoredTable table) throws SQLException {
        table.referrers().stream()
                .filter(referrer ->
                        replaced.stream().noneMatch(own -> own.name().equals(referrer)))
                .forEach(referrer -> found.add("a foreign key of " + referrer + " refers to " + table.name()
                        + ", and would stay on the former table"));
        at.attachments(table)
                .immovable()
                .forEach(part -> found.add(table.name() + " has " + part + ", which cannot be moved to a new table"));
    }

    private void ofSuccessor(Successor successor) throws SQLException {
        Table table = successor.table();
        StoredTable live = successor.live();
        if (live == null) {
            at.real
                    .named(table)
                    .ifPresent(other -> found.add("the table " + other.name() + " exists, and is not the pipeline's"));
            return;
        }
        for (StoredColumn column : successor.unmapped()) {
            if (hasData(live, column)) {
                found.add(
                        live.name() + "." + column.name()
                                + " has data that no document gives, which would be lost. If it is a time of writing, map it with \"audit\" in a migration of its own");
            }
        }
        for (String name : Counterparts.namesOf(table)) {
            StoredColumn column = live.column(name).orElse(null);
            if (column != null
                    && Counterparts.isInNoDocument(table, name)
                    && at.names.former(table, name).isEmpty()
                    && hasData(live, column)) {
                found.add(
                        live.name() + "." + column.name()
                                + " has data that no document gives, and only the new contract maps it. Map it in a migration of its own, and a rebuild carries it over");
            }
        }
        for (Attachments.Part part : successor.extraParts(at)) {
            if (!successor.canTake(part) && leftovers != Leftovers.DROP) {
                found.add(part.name() + " of " + live.name()
                        + " is on a column that goes. Drop it first, or leave it behind with --drop");
            } else if (replaced.stream().anyMatch(own -> own.name().equals(part.referred()))) {
                found.add("the foreign key " + part.name() + " of " + live.name()
                        + " is not the contract's, and leads to a table that is replaced");
            }
        }
        List<String> carried = at.names.carried(table);
        if (!carried.isEmpty() && at.names.pairing(table) == Counterparts.Pairing.NONE) {
            found.add(table.name() + " changes both its key and its rows, so its " + String.join(", ", carried)
                    + " cannot be carried over. Change them in two migrations");
        }
    }

    private void ofRows() throws SQLException {
        Backlog backlog = new Backlog(at.database, at.ledger, at.settings.pipeline());
        TableIds ids = new TableIds(at.database, at.ledger);
        for (Table former : at.names.from().layout().tables()) {
            StoredTable table =
                    at.real.ofFormer(former).filter(replaced::contains).orElse(null);
            long strays = table == null || !former.isRoot()
                    ? 0
                    : backlog.strays(at.sql(table.name()), ids.idOf(table.name().toString()));
            if (table != null && strays > 0) {
                found.add(
                        table.name() + " has rows of " + strays
                                + " documents that the ledger lacks, which would be lost. xshred verify --repair records those that the source has");
            }
            if (table != null
                    && former.fixedNames() != null
                    && at.real
                            .schema
                            .with(List.of(table))
                            .missing(List.of(former))
                            .isEmpty()
                    && scans(
                            table,
                            "NOT (1 = 1"
                                    + at.database.andHasFixedName(
                                            BoundTable.of(former, at.real.schema, at.database.dialect()), "t")
                                    + ")")) {
                found.add(table.name() + " has rows under names that the contract does not write, which would be lost");
            }
        }
        Named kept = new Named();
        backlog.withOthersRows(entry -> kept.add(entry.sourceKey()));
        if (kept.count() > 0) {
            found.add("existing rows are kept in place of " + kept
                    + ", and would be lost. xshred verify --repair --existing-rows replace writes them anew");
        }
    }

    private boolean hasData(StoredTable table, StoredColumn column) throws SQLException {
        return column.generation() != StoredColumn.Generation.NONE
                || scans(table, at.database.name(column) + " IS NOT NULL");
    }

    private boolean scans(StoredTable table, String condition) throws SQLException {
        at.database.execute(at.alterations.forWholeTables());
        return at.database.exists("SELECT 1 FROM " + at.sql(table.name()) + " t WHERE " + condition);
    }
}
