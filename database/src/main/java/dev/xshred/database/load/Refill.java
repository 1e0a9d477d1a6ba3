package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Debts;
import dev.xshred.database.ledger.Offsets;
import dev.xshred.database.ledger.PipelineTables;
import dev.xshred.database.ledger.RootTables;
import dev.xshred.database.ledger.TableIds;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Triggers a reload of documents whose tables were emptied, or whose table or column was dropped and has just been
 * re-created. Otherwise the ledger would still list them as loaded.
 */
final class Refill {
    private static final Logger LOG = LoggerFactory.getLogger(Refill.class);
    private static final String DROPPED = "a table or column that was dropped";

    private final Mapping mapping;
    private final String pipeline;
    private final Set<String> foundEmpty = new HashSet<>();

    Refill(Mapping mapping, String pipeline) {
        this.mapping = mapping;
        this.pipeline = pipeline;
    }

    /** In the transaction that has created what was missing. */
    void afterCreation(TargetConnection database, TargetPlan before, TargetPlan after) throws SQLException {
        TableIds ids = new TableIds(database, after.ledger());
        List<String> created = new ArrayList<>();
        for (Table table : mapping.layout().tables()) {
            if (before.schema().table(table.name()).isEmpty()) {
                ids.register(nameOf(table, after), true);
                created.add(ids.idOf(nameOf(table, after)));
            }
        }
        for (Table table : mapping.layout().tables()) {
            if (before.schema().table(table.name()).isEmpty()) {
                noteDebts(database, table, before.deferred(table), after, ids);
            }
        }
        // A shared table that is made anew has none of the rows that the stored ids stand for.
        boolean lostValues = mapping.layout().tables().stream()
                .anyMatch(table ->
                        (table.isShared() || before.schema().table(table.name()).isPresent())
                                && !before.schema().missing(List.of(table)).isEmpty());
        for (Table root : mapping.layout().roots()) {
            afterCreation(database, after, ids.idOf(nameOf(root, after)), created, lostValues);
        }
    }

    private void afterCreation(
            TargetConnection database, TargetPlan after, String root, List<String> created, boolean lostValues)
            throws SQLException {
        RootTables roots = new RootTables(database, after.ledger());
        if (created.contains(root)) {
            rewind(database, after.ledger(), roots.outdate(root), DROPPED);
            return;
        }
        // A missing child table may simply be new, unless the ledger shows that a pipeline has filled it.
        for (PipelineTables.Use use : new PipelineTables(database, after.ledger(), pipeline).all()) {
            if (created.contains(use.table()) && use.rootTable().equals(root)) {
                rewind(database, after.ledger(), roots.outdateOfPipeline(root, use.pipeline()), DROPPED);
            }
        }
        if (lostValues) {
            rewind(database, after.ledger(), roots.outdateUnderContract(root, mapping.fingerprint()), DROPPED);
        }
    }

    private void noteDebts(TargetConnection database, Table table, List<Link> links, TargetPlan plan, TableIds ids)
            throws SQLException {
        new Debts(database, plan.ledger())
                .note(
                        ids.idOf(nameOf(table, plan)),
                        links.stream()
                                .map(link -> {
                                    Table referred = mapping.layout().table(link.table());
                                    return new Debts.Reference(
                                            link.columns(), ids.idOf(nameOf(referred, plan)), referred.identity());
                                })
                                .toList());
    }

    private static String nameOf(Table table, TargetPlan plan) {
        return plan.schema().table(table.name()).orElseThrow().name().toString();
    }

    /**
     * For the start of a transaction, since one new row would hide that the table was empty. It commits if it acts.
     *
     * @throws SetupException the second time, since something that drains the table would keep it going for ever
     */
    void ifEmptied(TargetConnection database, Policy policy, StoredSchema ledger) throws SQLException {
        for (TargetTable root : policy.tables().roots()) {
            ifEmptied(database, root, policy.idOf(root), ledger);
        }
    }

    private void ifEmptied(TargetConnection database, TargetTable root, String id, StoredSchema ledger)
            throws SQLException {
        String anyRow = "SELECT 1 FROM " + root.bound().sql();
        RootTables roots = new RootTables(database, ledger);
        // Asked twice, because another writer may commit the first documents in between.
        if (database.exists(anyRow) || !roots.vouchesFor(id) || database.exists(anyRow)) {
            return;
        }
        if (foundEmpty.contains(id)) {
            throw new SetupException("the table "
                    + root.bound().stored().name() + " has been emptied a second time; its rows must"
                    + " stay for updates to find them. Start again to refill it");
        }
        rewind(database, ledger, roots.outdate(id), "a table that is empty now");
        database.commit();
        foundEmpty.add(id);
    }

    private static void rewind(TargetConnection database, StoredSchema ledger, List<String> pipelines, String place)
            throws SQLException {
        for (String name : pipelines) {
            LOG.warn(
                    "Pipeline {} had documents in {}. Its sink reads its topics from the start, and load skips none of them",
                    name,
                    place);
            new Offsets(database, ledger, name).rewind();
        }
    }
}
