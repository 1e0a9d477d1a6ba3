package dev.xshred.database.load;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.connection.TargetConnection;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Forgotten;
import dev.xshred.database.ledger.Ledger;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Offsets;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.PartitionProgress;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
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
    private final TableClaims claims;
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
        this.claims = new TableClaims(database, plan.ledger(), tables, settings.pipeline());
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
        claims.claim();
        refillIfEmptied();
        database.commit();
    }

    /** Only between transactions. */
    void refillIfEmptied() throws SQLException {
        refill.ifEmptied(database, tables, ledgerSchema);
    }

    void requireOwnChildTables() throws SQLException {
        claims.requireOwnChildTables();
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
            ledger.note("gap before " + origin.name(), Finding.of(FindingCode.POSSIBLE_GAP, message));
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
