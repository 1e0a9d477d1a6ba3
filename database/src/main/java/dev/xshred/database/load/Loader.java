package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.TargetConnection;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Ledger;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Partition;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes changes to the target, on one connection. One thread uses it at a time, though any may close it.
 *
 * <p>Every method retries passing faults, and throws {@link SetupException} for a fault that is not about data. The
 * first call creates what is missing.
 */
public final class Loader implements AutoCloseable {
    private static final int MOST_RERUNS = 500;
    private static final long MOST_RERUN_BYTES = 16 * 1024 * 1024;

    /** Called on the loader's thread. */
    public interface Listener {
        Listener NONE = new Listener() {};

        /** Adds writes of its own to a batch's transaction, which may yet be rolled back and tried again. */
        default void committing(TargetConnection database, List<Outcome> outcomes) throws SQLException {}

        /** One transaction is durable. */
        default void committed(List<Outcome> outcomes, Duration took) {}

        default void retrying(String fault) {}
    }

    private final Sessions sessions;
    private final Mapping mapping;
    private final Listener listener;
    private final List<Claim> claims = new ArrayList<>();

    /** @param patience for how long one piece of work is tried again while it meets passing faults */
    public Loader(
            ConnectionSettings connection,
            TargetSettings settings,
            Mapping mapping,
            Duration patience,
            Listener listener) {
        this.sessions = new Sessions(connection, settings, mapping, patience, listener);
        this.mapping = mapping;
        this.listener = listener;
    }

    /** Connects, creates what is missing and checks the rest. */
    public void start() {
        sessions.runOwn(session -> session);
    }

    /** How the ledger names the root table. */
    public String rootTable() {
        return sessions.runOwn(session -> session.terms().rootTable());
    }

    /** Takes partitions over. Their former owners can commit nothing more. */
    public List<Claim> claim(Collection<Partition> partitions) {
        List<Claim> claimed = sessions.runOwn(session -> {
            List<Claim> raised = session.offsets().claim(partitions);
            session.database().commit();
            return raised;
        });
        claims.removeIf(claim -> !claim.isHeld());
        claims.addAll(claimed);
        return claimed;
    }

    /**
     * Sets where partitions are read from next, and fences their owners.
     *
     * @param nextOffsets if empty, every partition goes back to its start
     */
    public void moveOffsets(Map<Partition, Long> nextOffsets) {
        sessions.runOwn(session -> {
            if (nextOffsets.isEmpty()) {
                session.offsets().rewind();
            } else {
                session.offsets().move(nextOffsets);
            }
            session.database().commit();
            return session;
        });
    }

    /** Notes that all of a source, up to a version, has been written. */
    public void record(Marks.Mark mark) {
        sessions.runOwn(session -> {
            session.marks().record(mark);
            session.database().commit();
            return session;
        });
    }

    /** Ends the claims that the ledger no longer bears out, which writing would also find. */
    public void checkClaims() {
        claims.removeIf(claim -> !claim.isHeld());
        sessions.runOwn(session -> {
            session.refillIfEmptied();
            session.offsets().check(claims);
            session.database().commit();
            return session;
        });
    }

    /**
     * Writes a batch in one transaction or, if the database refuses it, in as many as it takes to leave the guilty
     * documents out.
     *
     * @return an outcome for each change, except those whose claim has ended
     */
    public List<Outcome> write(List<Incoming> batch) {
        List<Outcome> outcomes = new ArrayList<>(batch.size());
        writeOrHalve(batch, outcomes);
        return outcomes;
    }

    private void writeOrHalve(List<Incoming> batch, List<Outcome> outcomes) {
        Sessions.Work<List<Outcome>> whole = session -> commit(session, batch, UnaryOperator.identity(), false);
        try {
            outcomes.addAll(batch.size() > 1 ? sessions.runDivisible(whole) : sessions.run(whole));
        } catch (Sessions.Refusal refusal) {
            if (batch.size() == 1) {
                outcomes.addAll(writeAlone(batch));
            } else {
                writeOrHalve(batch.subList(0, batch.size() / 2), outcomes);
                writeOrHalve(batch.subList(batch.size() / 2, batch.size()), outcomes);
            }
        }
    }

    /**
     * A refused document gets a second try, through the staging tables. It may have lost a race with another writer,
     * whom it can now name, or have met rows of its own that outlived their root.
     */
    private List<Outcome> writeAlone(List<Incoming> one) {
        try {
            return sessions.run(session -> commit(session, one, UnaryOperator.identity(), true));
        } catch (Sessions.Refusal refusal) {
            Finding reason = one.get(0).change() instanceof Change.Delete
                    ? Finding.of(
                            FindingCode.DELETE_REFUSED,
                            "the database refused to delete the rows: " + refusal.getMessage())
                    : Finding.of(FindingCode.REFUSED, "the database refused the document: " + refusal.getMessage());
            return sessions.runOwn(session -> commit(session, one, change -> change.refuse(reason), false));
        }
    }

    private List<Outcome> commit(
            Session session, List<Incoming> batch, UnaryOperator<Prepared> verdict, boolean stageAll)
            throws SQLException, Session.TypesChanged {
        while (true) {
            long start = System.nanoTime();
            List<Prepared> changes = batch.stream()
                    .map(incoming -> verdict.apply(Prepared.of(incoming, mapping, session.tables())))
                    .collect(Collectors.toCollection(ArrayList::new));
            // A claim that ends during this pass loses only its later records, so no offset passes a dropped one.
            changes.removeIf(change -> !change.incoming().isWanted());
            if (changes.isEmpty()) {
                return List.of();
            }
            Optional<List<Outcome>> outcomes = session.commit(changes, stageAll, listener);
            if (outcomes.isPresent()) {
                listener.committed(outcomes.get(), Duration.ofNanos(System.nanoTime() - start));
                return outcomes.get();
            }
        }
    }

    /**
     * Runs some of the documents again whose blocker has changed, in whichever pipeline or task.
     *
     * @return their outcomes; empty once there are no more
     */
    public List<Outcome> rerunUnblocked() {
        List<Incoming> batch = sessions.runOwn(session -> {
            List<Incoming> due = unblocked(session);
            session.database().commit();
            return due;
        });
        return batch.isEmpty() ? List.of() : write(batch);
    }

    /** Runs them until there are no more. */
    public void rerunAllUnblocked() {
        boolean more = true;
        while (more) {
            more = !rerunUnblocked().isEmpty();
        }
    }

    private List<Incoming> unblocked(Session session) throws SQLException {
        Ledger ledger = session.ledger();
        List<Incoming> batch = new ArrayList<>();
        Set<String> taken = new HashSet<>();
        long bytes = 0;
        for (Entry due : ledger.unblocked(MOST_RERUNS)) {
            // Documents that wait for each other, as when two swap a child, can only be written together.
            for (Entry entry = due;
                    entry != null && taken.add(entry.sourceKey());
                    entry = blockedBlocker(session, entry)) {
                Document kept = ledger.kept(entry.sourceKey()).orElse(null);
                if (kept != null) {
                    batch.add(Incoming.rerun(entry, kept, mapping.shredder().apply(kept)));
                    bytes += batch.get(batch.size() - 1).bytes();
                }
            }
            if (bytes > MOST_RERUN_BYTES) {
                break;
            }
        }
        return batch;
    }

    /** The entry that blocks this one, if it is of this pipeline and blocked itself. */
    private static @Nullable Entry blockedBlocker(Session session, Entry entry) throws SQLException {
        String document = Objects.requireNonNull(entry.seen().blocker()).documentKey();
        Entry owner = session.ledger()
                .lockOwners(entry.applied().rootTable(), List.of(document))
                .get(document);
        return owner != null
                        && owner.pipeline().equals(entry.pipeline())
                        && owner.seen().blocker() != null
                ? owner
                : null;
    }

    /**
     * Erases all that the tables and the ledger have of one source row, in one transaction.
     *
     * @return empty if they have nothing
     */
    public Optional<Erasure> forget(Erasure.By by, String key) {
        try {
            return sessions.run(session -> Erasure.of(session, by, key));
        } catch (Sessions.Refusal refusal) {
            throw new SetupException("the database refused to delete the rows of " + key + ": " + refusal.getMessage());
        }
    }

    /** Stops at once. Work in progress is rolled back, and its caller gets a {@link CancellationException}. */
    @Override
    public void close() {
        sessions.close();
    }
}
