package dev.xshred.database.load;

import dev.xshred.database.Fault;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.database.connection.Refusal;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.decide.WritePlan;
import dev.xshred.database.dialect.TableOperations;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.extractor.ProcessingLog;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Fitter;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.fit.TopicRecord;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Forgotten;
import dev.xshred.database.ledger.Ledger;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Offsets;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.SharedStamps;
import dev.xshred.database.ledger.Sightings;
import dev.xshred.database.ledger.StoredContracts;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.ledger.Waits;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection to the target, with all that was read from its catalog when it was made. Its caller commits. */
final class Session {
    /**
     * A column's type changed after it was read, under which a database may round or misread values silently. Or a
     * migration has switched to another contract.
     */
    static final class Outdated extends RuntimeException {}

    /**
     * @param outcomes empty if a partition turned out to be lost; nothing is written then
     * @param claims as they stand after the commit
     */
    record Written(Optional<List<Outcome>> outcomes, List<Claim> claims) {}

    private final TargetConnection database;
    private final StoredSchema ledgerSchema;
    private final Refill refill;
    private final TableRegistration registration;
    private final Policy policy;
    private final Fitter fitter;
    private final Ledger ledger;
    private final Offsets offsets;
    private final Forgotten forgotten;
    private final @Nullable ProcessingLog log;
    private final StateReader reader;
    private final RowWriter rows;
    private final SharedWriter shared;
    private final Sequences sequences;
    private final List<StoredTable> stored;
    private final String typesStamp;
    private final boolean owes;
    private final boolean isFirstFill;

    /**
     * Writers take it shared and an erasure exclusively, since a source key without a ledger entry has no row to lock.
     */
    private final long pipelineLock;

    Session(TargetConnection database, TargetPlan plan, TargetSettings settings, Mapping mapping, Refill refill)
            throws SQLException {
        TargetTables tables = plan.tables(database.dialect());
        TableOperations operations = database.target().operations(database, tables);
        String pipeline = settings.pipeline();
        this.database = database;
        this.ledgerSchema = plan.ledger();
        this.refill = refill;
        this.registration = new TableRegistration(database, ledgerSchema, tables, settings);
        this.policy = new Policy(settings, tables, registration.ids(), mapping.fingerprint(), mapping.readsSource());
        this.fitter = new Fitter(mapping, tables);
        this.ledger = new Ledger(database, ledgerSchema, pipeline);
        this.offsets = new Offsets(database, ledgerSchema, pipeline);
        this.forgotten = new Forgotten(database, ledgerSchema, pipeline);
        ProcessingLog found =
                ProcessingLog.find(database, settings, mapping.layout()).orElse(null);
        this.log = found;
        this.reader = new StateReader(
                ledger,
                forgotten,
                new SharedStamps(database, ledgerSchema),
                keys -> found == null ? Set.of() : found.succeeded(database, keys),
                operations,
                policy);
        this.rows = new RowWriter(operations, policy);
        this.shared = new SharedWriter(database, ledgerSchema, policy, rows);
        this.sequences = new Sequences(database, tables);
        this.stored = plan.schema().tables();
        this.typesStamp = database.target().typesStamp(database.jdbc(), stored);
        this.pipelineLock = LedgerTables.lockOf(ledgerSchema, pipeline);
        this.owes = !plan.owed().isEmpty();
        Set<StoredTable.Name> created = plan.owed().stream()
                .flatMap(owed -> Stream.of(owed.table().name(), owed.key().table()))
                .collect(Collectors.toSet());
        this.isFirstFill = !settings.side().isLive()
                || tables.ofDocuments().stream()
                        .allMatch(
                                table -> created.contains(table.bound().stored().name())
                                        && table.bound()
                                                .stored()
                                                .hasUniqueKey(table.layout().key()));
        refillIfEmptied();
    }

    /** Only at the start of a transaction. */
    void refillIfEmptied() throws SQLException {
        if (policy.settings().side().isLive()) {
            refill.ifEmptied(database, policy, ledgerSchema);
        }
    }

    /**
     * Writes changes, their entries and their offsets.
     *
     * @param claims the ownership of the partitions that the changes were read from
     * @param refused why the database has refused some of them when it was asked before
     */
    Written write(
            List<Fitted> changes,
            Map<Partition, Claim> claims,
            Map<Incoming, Finding> refused,
            SharedRace race,
            boolean presumesNew,
            Loader.Listener listener)
            throws SQLException {
        refillIfEmptied();
        Map<Partition, Incoming.FromTopic> last = begin(changes, claims.keySet());
        Planner.Plan planned = new Planner(
                        presumesNew && isFirstFill ? reader.presumingNew() : reader, policy, changes, refused)
                .plan();
        WritePlan plan = planned.documents();
        shared.write(planned.shared(), race);
        apply(plan);
        sequences.moveOn(() -> Stream.concat(
                Stream.of(planned.shared().inserted()),
                plan.rows().documents().stream()
                        .flatMap(change -> Stream.ofNullable(change.rows()))
                        .map(Content.Rows::tables)));

        // Read while the tables are locked against changes of definition.
        if (!typesStamp.equals(database.target().typesStamp(database.jdbc(), stored))) {
            throw new Outdated();
        }
        ProcessingLog.Run run = listener.logged();
        if (log != null && run != null) {
            log.write(database, run, plan.outcomes());
        }
        noteGaps(changes);
        return storeOffsets(last, claims, plan.outcomes());
    }

    /**
     * Asks the database which of the changes it refuses, and writes nothing.
     *
     * @return the reasons by the place of the change. There may be more that it refuses
     */
    Map<Integer, Refusal> screen(List<Fitted> changes, Set<Partition> held, Map<Incoming, Finding> refused)
            throws SQLException {
        begin(changes, held);
        Planner.Plan plan = new Planner(reader, policy, changes, refused).plan();
        shared.write(plan.shared(), new SharedRace());
        Map<Integer, Refusal> reasons = new HashMap<>();
        rows.tryEach(plan.documents().rows()).forEach((arrival, error) -> {
            if (database.dialect().classify(error) == Fault.BAD_DOCUMENT) {
                reasons.put(arrival, Refusal.of("in a trial", error, database.dialect()));
            }
        });
        database.rollback();
        return reasons;
    }

    /**
     * @param held all of the writer's, so that a successor can also end a transaction that only runs waiting documents
     * @return the last change of each partition
     */
    private Map<Partition, Incoming.FromTopic> begin(List<Fitted> changes, Set<Partition> held) throws SQLException {
        Map<Partition, Incoming.FromTopic> last = new HashMap<>();
        for (Fitted change : changes) {
            if (change.incoming() instanceof Incoming.FromTopic read) {
                last.put(read.record().partition(), read);
            }
        }
        offsets.tagTransaction(held);
        database.lock(pipelineLock, TargetDialect.Lock.SHARED);
        requireNoSwitch();
        shared.awaitTurn();
        return last;
    }

    /** A migration holds the pipeline's lock exclusively while it switches contracts. */
    private void requireNoSwitch() throws SQLException {
        if (policy.settings().side().isLive() && contracts().has(StoredContracts.Stage.LEAVING, policy.contract())) {
            throw new Outdated();
        }
    }

    /** Takes entries and their rows out, as if they had never been written. */
    void discard(List<String> sourceKeys) throws SQLException {
        database.lock(pipelineLock, TargetDialect.Lock.EXCLUSIVE);
        List<Entry> entries = List.copyOf(ledger.lock(sourceKeys).values());
        apply(new Erasure(
                        null,
                        entries.stream()
                                .map(policy::ownedBy)
                                .filter(Objects::nonNull)
                                .toList(),
                        entries,
                        Instant.EPOCH)
                .plan());
    }

    Erasure erase(Erasure.By by, String key) throws SQLException {
        database.lock(pipelineLock, TargetDialect.Lock.EXCLUSIVE);
        requireNoSwitch();
        Erasure erasure = by == Erasure.By.SOURCE_KEY
                ? reader.erasureOfSourceRow(StoredText.asKey(key))
                : reader.erasureOfDocument(key);
        Erasure found = reader.withRows(erasure);
        apply(found.plan());
        return found;
    }

    private void apply(WritePlan plan) throws SQLException {
        if (plan.rows().touchesKnownRows()) {
            registration.requireOwnChildTables();
        }
        rows.apply(plan.rows());
        ledger.write(plan.bookings(), plan.dropped());
        waits().wake(plan.firstTouched());
        for (Map.Entry<String, Instant> erased : plan.forgotten().entrySet()) {
            forgotten.record(erased.getKey(), erased.getValue());
            sightings().forget(erased.getKey());
        }
    }

    private void noteGaps(List<Fitted> changes) throws SQLException {
        for (Fitted change : changes) {
            if (change.incoming() instanceof Incoming.FromTopic read
                    && read.record().gapFrom() != null) {
                TopicRecord record = read.record();
                String message = "partition " + record.partition() + " no longer has its record at offset "
                        + record.gapFrom() + " and goes on at " + record.offset()
                        + "; compaction loses nothing, but retention or a re-created topic may have; compare with the source";
                ledger.note("gap before " + record.name(), Finding.of(FindingCode.POSSIBLE_GAP, message));
            }
        }
    }

    /** Comes last, so that a writer that hangs rarely holds the lock which its successor needs. */
    private Written storeOffsets(
            Map<Partition, Incoming.FromTopic> last, Map<Partition, Claim> claims, List<Outcome> outcomes)
            throws SQLException {
        List<Claim> advanced = new ArrayList<>();
        for (Partition partition : Offsets.sorted(last.keySet())) {
            Incoming.FromTopic read = Objects.requireNonNull(last.get(partition));
            Claim claim = offsets.advance(
                    Objects.requireNonNull(claims.get(partition)), read.record().progressAfter(read.change()));
            if (!claim.isHeld()) {
                database.rollback();
                return new Written(Optional.empty(), List.of(claim));
            }
            advanced.add(claim);
        }
        return new Written(Optional.of(outcomes), advanced);
    }

    List<Trigger> triggers() throws SQLException {
        return database.target().triggers(database.jdbc(), stored);
    }

    boolean isOn(TargetConnection connection) {
        return database.equals(connection);
    }

    /** Whether foreign keys were pending when the session was opened. */
    boolean owes() {
        return owes;
    }

    /** Whether xshred had created all the documents' tables when it was made, and was still filling them. */
    boolean isFirstFill() {
        return isFirstFill;
    }

    long pipelineLock() {
        return pipelineLock;
    }

    StoredSchema ledgerSchema() {
        return ledgerSchema;
    }

    Policy policy() {
        return policy;
    }

    Fitter fitter() {
        return fitter;
    }

    Ledger ledger() {
        return ledger;
    }

    Offsets offsets() {
        return offsets;
    }

    Waits waits() {
        return new Waits(database, ledgerSchema, policy.pipeline());
    }

    Sightings sightings() {
        return new Sightings(database, ledgerSchema, policy.pipeline());
    }

    Marks marks() {
        return new Marks(database, ledgerSchema, policy.pipeline());
    }

    StoredContracts contracts() {
        return new StoredContracts(database, ledgerSchema, policy.pipeline());
    }
}
