package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.ledger.ChildTables;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Forgotten;
import dev.xshred.database.ledger.Ledger;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Offsets;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.PartitionProgress;
import dev.xshred.database.ledger.RootTables;
import dev.xshred.database.schema.StoredSchema;
import dev.xshred.database.schema.StoredTable;
import dev.xshred.database.schema.TargetConnection;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.database.schema.TargetSettings;
import dev.xshred.engine.rows.Finding;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One connection to the target, and all that was read from its catalog when it was made. */
final class Session {
    /** What every change of a pipeline is judged by. */
    record Terms(String pipeline, String rootTable, String contract, boolean readsSource, boolean appliesDeletes) {}

    /** A column's type changed after it was read. A database may then round or misread values without a word. */
    static final class TypesChanged extends Exception {}

    private final TargetConnection database;
    private final Tables tables;
    private final RowWriter rows;
    private final Ledger ledger;
    private final Offsets offsets;
    private final Marks marks;
    private final RootTables roots;
    private final Forgotten forgotten;
    private final Refill refill;
    private final StoredSchema ledgerSchema;
    private final Terms terms;
    private final List<StoredTable> stored;
    private final String typesStamp;

    Session(TargetConnection database, TargetPlan plan, TargetSettings settings, Mapping mapping, Refill refill)
            throws SQLException {
        this.database = database;
        this.tables = Tables.bind(mapping.layout(), plan, database.dialect());
        this.rows = new RowWriter(database, tables, mapping.layout(), plan.schema());
        this.ledger = new Ledger(database, plan.ledger(), settings.pipeline());
        this.offsets = new Offsets(database, plan.ledger(), settings.pipeline());
        this.marks = new Marks(database, plan.ledger(), settings.pipeline());
        this.roots = new RootTables(database, plan.ledger());
        this.forgotten = new Forgotten(database, plan.ledger(), settings.pipeline());
        this.refill = refill;
        this.ledgerSchema = plan.ledger();
        this.terms = new Terms(
                settings.pipeline(),
                tables.rootName(),
                mapping.fingerprint(),
                mapping.readsSource(),
                settings.deletes() == TargetSettings.Deletes.APPLY);
        this.stored = plan.schema().tables();
        this.typesStamp = database.target().typesStamp(database.jdbc(), stored);
        requireOwnChildTables();
        ChildTables children = new ChildTables(database, plan.ledger(), settings.pipeline());
        requireNoForeignChildRows(children);
        children.record(tables.rootName(), tables.childNames());
        refillIfEmptied();
        database.commit();
    }

    /** Child rows that hang from another root would pass for ours wherever two keys happen to be equal. */
    private void requireNoForeignChildRows(ChildTables children) throws SQLException {
        for (ChildTables.Use use : children.ofOthers()) {
            if (use.table().equals(tables.rootName())) {
                throw sharedTable("the root table " + use.table() + " is a child table", use.pipeline());
            }
            if (tables.childNames().contains(use.table()) && !use.rootTable().equals(tables.rootName())) {
                throw sharedTable(
                        "the table " + use.table() + " is below " + use.rootTable() + ", the root table",
                        use.pipeline());
            }
        }
    }

    private static SetupException sharedTable(String how, String pipeline) {
        return new SetupException(how + " of the pipeline " + pipeline + ", whose rows would be changed or deleted;"
                + " give one of them another table or, if that pipeline is retired, delete its entries from"
                + " xshred_documents");
    }

    /** Only between transactions. */
    void refillIfEmptied() throws SQLException {
        refill.ifEmptied(database, tables, ledgerSchema);
    }

    /** Ownership is followed through the root table, so another pipeline's documents would pass for rows of ours. */
    void requireOwnChildTables() throws SQLException {
        RootTables.Use use =
                roots.ofAnother(terms.pipeline(), tables.childNames()).orElse(null);
        if (use != null) {
            throw sharedTable("the child table " + use.rootTable() + " is the root table", use.pipeline());
        }
    }

    /**
     * Writes changes, their entries and their offsets in one transaction.
     *
     * @param stageAll see {@link Round#apply}
     * @return empty if a claim turned out to have ended; nothing is written then
     */
    Optional<List<Outcome>> commit(List<Prepared> changes, boolean stageAll, Loader.Listener listener)
            throws SQLException, TypesChanged {
        refillIfEmptied();
        offsets.mark(changes.stream()
                .map(change -> change.incoming().origin())
                .filter(Objects::nonNull)
                .map(origin -> origin.claim().partition())
                .collect(Collectors.toSet()));
        List<Outcome> outcomes = new ArrayList<>(changes.size());
        for (List<Prepared> round : Rounds.of(changes, tables)) {
            outcomes.addAll(Round.apply(this, round, stageAll));
        }
        // Read while the tables are locked against changes of definition.
        if (!typesStamp.equals(database.target().typesStamp(database.jdbc(), stored))) {
            throw new TypesChanged();
        }
        listener.committing(database, outcomes);
        Map<Claim, PartitionProgress> reached = storeOffsets(changes);
        if (reached == null) {
            database.rollback();
            return Optional.empty();
        }
        database.commit();
        reached.forEach(Claim::committed);
        return Optional.of(outcomes);
    }

    /** Comes last, so that a writer that hangs rarely holds the lock which its successor needs. Null if fenced. */
    private @Nullable Map<Claim, PartitionProgress> storeOffsets(List<Prepared> changes) throws SQLException {
        Map<Partition, Incoming> last = new HashMap<>();
        for (Prepared change : changes) {
            Origin origin = change.incoming().origin();
            if (origin != null) {
                last.put(origin.claim().partition(), change.incoming());
                noteGap(origin);
            }
        }
        Map<Claim, PartitionProgress> reached = new HashMap<>();
        for (Partition partition : Offsets.sorted(last.keySet())) {
            Incoming incoming = Objects.requireNonNull(last.get(partition));
            Origin origin = Objects.requireNonNull(incoming.origin());
            PartitionProgress progress = origin.progressAfter(incoming.change());
            if (!offsets.advance(origin.claim(), progress)) {
                return null;
            }
            reached.put(origin.claim(), progress);
        }
        return reached;
    }

    private void noteGap(Origin origin) throws SQLException {
        if (origin.gapFrom() != null) {
            String message = "partition " + origin.claim().partition() + " no longer has its record at offset "
                    + origin.gapFrom() + " and goes on at " + origin.offset()
                    + "; compaction loses nothing, but retention or a re-created topic may have; compare with the source";
            ledger.note("gap before " + origin.name(), Finding.of("possible_gap", message));
        }
    }

    TargetConnection database() {
        return database;
    }

    Tables tables() {
        return tables;
    }

    TableSql sql(TargetTable table) {
        return rows.sql(table);
    }

    RowWriter rows() {
        return rows;
    }

    Ledger ledger() {
        return ledger;
    }

    Offsets offsets() {
        return offsets;
    }

    Forgotten forgotten() {
        return forgotten;
    }

    Marks marks() {
        return marks;
    }

    Terms terms() {
        return terms;
    }
}
