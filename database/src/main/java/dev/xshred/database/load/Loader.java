package dev.xshred.database.load;

import dev.xshred.database.Backoff;
import dev.xshred.database.SetupException;
import dev.xshred.database.Side;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Refusal;
import dev.xshred.database.connection.Retries;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.extractor.ProcessingLog;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Offsets;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.StoredContracts;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes changes to the target, on one connection. One thread uses it at a time, except where a method says otherwise.
 *
 * <p>Every method retries transient errors, and throws {@link SetupException} for a fault that is not about data. The
 * first call creates what is missing.
 */
public final class Loader implements AutoCloseable {
    /** Called on the loader's thread. */
    public interface Listener {
        Listener NONE = new Listener() {};

        /** For a command that has no range of keys. */
        static Listener logging(boolean fillsLog) {
            ProcessingLog.Run run = ProcessingLog.Run.starting(null, null);
            return !fillsLog
                    ? NONE
                    : new Listener() {
                        @Override
                        public ProcessingLog.Run logged() {
                            return run;
                        }
                    };
        }

        /** Null unless each batch adds its rows to the extractor's log, where the target has one. */
        default ProcessingLog.@Nullable Run logged() {
            return null;
        }

        /** One transaction is durable. */
        default void committed(List<Outcome> outcomes, Duration took) {}

        default void retrying(String fault) {}
    }

    private final ConnectionSettings connection;
    private final Mapping mapping;
    private final Side side;
    private final Sessions sessions;
    private final Claims claims = new Claims();
    private final BatchWriter writer;
    private final Reruns reruns;

    /** @param patience how long to keep retrying one piece of work after transient errors */
    public Loader(
            ConnectionSettings connection,
            TargetSettings settings,
            Mapping mapping,
            Duration patience,
            Listener listener) {
        Retries retries = new Retries(connection, "write to", patience, listener::retrying);
        this.connection = connection;
        this.mapping = mapping;
        this.sessions = new Sessions(
                connection,
                new Transactions(connection, retries),
                settings,
                mapping,
                patience.equals(Backoff.FOR_EVER));
        this.side = settings.side();
        this.writer = new BatchWriter(sessions, claims, listener);
        this.reruns = new Reruns(sessions, writer, mapping);
    }

    /** Connects, creates what is missing and checks the rest. */
    public void start() {
        sessions.tell(session -> {});
    }

    /**
     * Starts, and stores the contract as the pipeline's current one, which a retry or a repair must not do. Tables
     * created here lack their foreign keys until the caller runs the {@link #settlement}.
     */
    public void startPipeline() {
        sessions.lead();
        sessions.tell(session -> {
            if (side.isLive()) {
                session.contracts().record(StoredContracts.Stage.CURRENT, mapping.fingerprint(), mapping.json());
            }
        });
    }

    /**
     * What adds the pending foreign keys. Empty if there are none, or the loader has not started. Any thread may ask.
     * The caller closes it.
     */
    public Optional<Settlement> settlement(Duration patience) {
        return sessions.opened()
                .filter(Session::owes)
                .map(session -> new Settlement(connection, patience, mapping.layout(), session));
    }

    /**
     * Whether documents with no key in common give the same result in any order. A shared row, a reference to another
     * document, a trigger or a second unique key can each make the order matter.
     */
    public boolean allowsAnyOrder() {
        TargetTables tables = policy().tables();
        return tables.all().stream()
                        .noneMatch(table -> table.isShared()
                                ? table.takesRows()
                                : !tables.references(table).stream().allMatch(TargetTable::isShared)
                                        || table.hasOtherUniqueKey())
                && sessions.ask(Session::triggers).isEmpty();
    }

    /** Any thread may ask, once it has started. */
    public Policy policy() {
        return sessions.latest().policy();
    }

    /** Any thread may call it, once it has started. If a column changes meanwhile, the writer fits the change again. */
    public Fitted fit(Incoming incoming) {
        return sessions.latest().fitter().fit(incoming);
    }

    /** Any thread may ask. */
    public Claims claims() {
        return claims;
    }

    /** Acquires partitions. Their former owners can commit nothing more. */
    public List<Claim> claim(Collection<Partition> partitions) {
        List<Claim> claimed = sessions.ask(session -> session.offsets().claim(partitions));
        claimed.forEach(claims::add);
        return claimed;
    }

    /** Ends the transactions of the partitions' former owners, on a connection of its own. Any thread may call it. */
    void evictOwners(Collection<Partition> partitions) {
        sessions.opened().ifPresent(session -> {
            try (Transactions aside = new Transactions(connection, Duration.ZERO)) {
                aside.run(database -> {
                    new Offsets(
                                    database,
                                    session.ledgerSchema(),
                                    session.policy().settings().pipeline())
                            .evictOwners(partitions);
                    return partitions;
                });
            }
        });
    }

    /**
     * Gives up the partitions whose epoch or offset in the ledger has changed, without waiting for a write to notice.
     */
    public void checkClaims() {
        sessions.ask(session -> {
                    session.refillIfEmptied();
                    return session.offsets().check(claims.held().values());
                })
                .forEach(claims::update);
    }

    /**
     * Sets where partitions are read from next, and fences their owners.
     *
     * @param nextOffsets if empty, every partition goes back to its start
     */
    public void moveOffsets(Map<Partition, Long> nextOffsets) {
        sessions.tell(session -> {
            if (nextOffsets.isEmpty()) {
                session.offsets().rewind();
            } else {
                session.offsets().move(nextOffsets);
            }
        });
    }

    Census newCensus() {
        return new Census(mapping);
    }

    void store(Census.Counts counts) {
        sessions.tell(session -> {
            // Should this process hang here, its successor can then end the transaction.
            session.offsets().tagTransaction(claims.held().keySet());
            session.sightings().add(counts.sightings(), counts.ignored());
        });
    }

    /** Records a high-water mark: all of a source, up to a version, has been written. */
    public void record(Marks.Mark mark) {
        sessions.tell(session -> session.marks().record(mark));
    }

    /**
     * Writes a batch in one transaction or, if the database refuses it, in as many as it takes to isolate the offending
     * documents.
     *
     * @return in order, an outcome for each change, except those of partitions that are no longer owned
     */
    public List<Outcome> write(List<Fitted> batch) {
        return writer.write(batch.stream().map(List::of).toList());
    }

    /** As {@link #write}, for a caller with no other threads. */
    public List<Outcome> fitAndWrite(List<? extends Incoming> batch) {
        return write(batch.stream().map(this::fit).toList());
    }

    /**
     * Runs some of the waiting documents again that can perhaps be written now.
     *
     * @return how many; 0 once there are no more
     */
    public int rerunWaiting() {
        // Side tables receive only what is mirrored from the live ledger.
        return side.isLive() ? reruns.runSome() : 0;
    }

    /** Runs them until there are no more. */
    public void rerunAllWaiting() {
        for (int run = 1; run > 0; ) {
            run = rerunWaiting();
        }
    }

    /** Removes these ledger entries and their rows from the side tables, so that they can be mirrored again. */
    public void discard(List<String> sourceKeys) {
        sessions.tell(session -> session.discard(sourceKeys));
    }

    /** Erases all that the tables and the ledger have of one source row, in one transaction. */
    public Erasure forget(Erasure.By by, String key) {
        try {
            return sessions.run(session -> session.erase(by, key));
        } catch (Refusal refusal) {
            throw new SetupException("the database refused to delete the rows of " + key + ": " + refusal.reason());
        }
    }

    /** Stops at once, from any thread. Work in progress is rolled back, and its caller gets a {@link CancellationException}. */
    @Override
    public void close() {
        sessions.close();
    }
}
