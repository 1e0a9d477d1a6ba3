package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Booking;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.Status;
import dev.xshred.engine.finding.Finding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a batch and what the target has into all that is to be written. It needs no database. */
public final class Decision {
    private final TableState state;
    private final Policy policy;
    private final long revision;
    private final List<Outcome> outcomes;

    /** By document, as the table spells its key now: the source key that owns it after the batch. */
    private final Map<DocumentId, String> newOwners = new LinkedHashMap<>();

    private final List<Booking> bookings = new ArrayList<>();
    private final List<Entry> dropped;

    /** By source key: the document that it has given up, and whose rows go. */
    private final Map<String, DocumentId> removed = new HashMap<>();

    private Decision(Batch batch, TableState state, Policy policy, long revision) {
        this.state = state;
        this.policy = policy;
        this.revision = revision;
        this.outcomes = new ArrayList<>(batch.outcomes);
        this.dropped = new ArrayList<>(batch.settled);
    }

    /** @param revision for every entry that changes */
    public static WritePlan decide(Batch batch, TableState state, Policy policy, long revision) {
        List<Options> options = batch.timelines.stream()
                .map(timeline -> Options.of(timeline, state, policy))
                .toList();
        List<KeyContest.Award> awards = KeyContest.settle(options, state, policy);
        Decision decision = new Decision(batch, state, policy, revision);
        for (KeyContest.Award award : awards) {
            if (award.taken() instanceof Action.Owning action) {
                decision.newOwners.put(
                        action.document(), award.options().timeline().sourceKey());
            }
        }
        awards.forEach(decision::book);
        decision.dispossessOthers(batch);
        List<DocumentId> firstTouched = state.unbooked().keySet().stream()
                .filter(decision.newOwners::containsKey)
                .toList();
        return new WritePlan(
                decision.rowChanges(awards),
                decision.bookings,
                decision.dropped,
                firstTouched,
                Map.of(),
                decision.outcomes);
    }

    private void book(KeyContest.Award award) {
        Timeline timeline = award.options().timeline();
        Entry before = timeline.before();
        Action taken = award.taken();
        DocumentId owned = policy.ownedBy(before);
        if (taken != null) {
            noteOutcome(timeline, taken);
        }
        boolean leavesOwned = taken instanceof Action.Owning || taken instanceof Action.Remove;
        if (before != null && owned != null && leavesOwned && !newOwners.containsKey(owned)) {
            if (policy.appliesDeletes()) {
                removed.put(timeline.sourceKey(), owned);
            } else {
                bookings.add(new Booking(before.leftBehind(revision), null, Booking.Details.NONE));
            }
        }
        Standing standing = Standing.of(award, state, policy, revision);
        Entry entry = new Entry(
                policy.pipeline(), timeline.sourceKey(), revisionOf(award), standing.seen(), applied(timeline, taken));
        if (!leavesOwned && owned != null && newOwners.containsKey(owned)) {
            entry = entry.withoutRows(revision);
        } else if (taken == null
                && timeline.newest() == null
                && before != null
                && before.seen().equals(entry.seen())) {
            return;
        }
        bookings.add(new Booking(entry, before, standing.details()));
        Version newest = timeline.newest();
        if (newest != null && standing.seen().status() != Status.LOADED) {
            boolean deleted = standing.seen().status() == Status.DELETED;
            List<Finding> findings = Objects.requireNonNull(standing.details()).findings();
            setOutcome(timeline, newest, deleted ? Outcome.Result.DELETED : Outcome.Result.REJECTED, findings, 0);
        }
    }

    /** A waiting document that only fails again keeps its revision, so that a person's retry is not superseded by it. */
    private long revisionOf(KeyContest.Award award) {
        Version newest = award.options().timeline().newest();
        if (newest != null && newest.change().incoming() instanceof Incoming.Mirror mirror) {
            return mirror.entry().revision();
        }
        return award.taken() == null
                        && newest != null
                        && newest.change().incoming() instanceof Incoming.Rerun rerun
                        && rerun.knownBlockers() != null
                ? rerun.entry().revision()
                : revision;
    }

    private Entry.Applied applied(Timeline timeline, @Nullable Action taken) {
        String root = policy.rootTableOf(timeline.before());
        if (taken instanceof Action.Owning action) {
            String keptFor = action instanceof Action.Adopt adopt && adopt.difference() != null
                    ? action.version().change().contentHash()
                    : null;
            return new Entry.Applied(
                    action.document().rootTable(),
                    KeyContest.spelling(action),
                    action.version().position(),
                    revision,
                    keptFor);
        }
        if (taken instanceof Action.Remove) {
            return new Entry.Applied(root, null, taken.version().position(), revision, null);
        }
        Entry before = timeline.before();
        if (before == null) {
            return new Entry.Applied(root, null, null, revision, null);
        }
        Entry.Applied was = before.applied();
        return new Entry.Applied(
                root,
                policy.ownedBy(before) == null ? null : was.documentKey(),
                taken == null ? was.position() : taken.version().position(),
                timeline.endsDeleted() ? revision : was.revision(),
                was.keptFor());
    }

    private void noteOutcome(Timeline timeline, Action taken) {
        if (taken instanceof Action.Remove) {
            setOutcome(timeline, taken.version(), Outcome.Result.DELETED, List.of(), 0);
        } else if (taken instanceof Action.Owning && taken.version().content() instanceof Content.Rows given) {
            Content.Rows rows = Standing.rowsOf(taken, given);
            setOutcome(
                    timeline, taken.version(), Outcome.Result.LOADED, Standing.findingsOf(taken, rows), rows.count());
        }
    }

    private void setOutcome(
            Timeline timeline, Version version, Outcome.Result result, List<Finding> findings, int rows) {
        outcomes.set(
                version.arrival(),
                new Outcome(version.change().incoming(), timeline.sourceKey(), result, findings, rows));
    }

    /**
     * Updates the ledger entries that have lost their document to this batch, and have no change of their own in it.
     */
    private void dispossessOthers(Batch batch) {
        Set<String> booked = batch.timelines.stream().map(Timeline::sourceKey).collect(Collectors.toSet());
        for (DocumentId document : newOwners.keySet()) {
            Entry owner = state.owners().get(document);
            if (owner == null || (owner.pipeline().equals(policy.pipeline()) && booked.contains(owner.sourceKey()))) {
                continue;
            }
            if (owner.seen().status() == Status.REPLACED) {
                dropped.add(owner);
            } else {
                bookings.add(new Booking(owner.withoutRows(revision), owner, null));
            }
        }
    }

    private WritePlan.RowChanges rowChanges(List<KeyContest.Award> awards) {
        List<WritePlan.DocumentChange> documents = new ArrayList<>(awards.size());
        boolean moves = false;
        for (KeyContest.Award award : awards) {
            Action taken = award.taken();
            DocumentId gone = removed.get(award.options().timeline().sourceKey());
            if (taken instanceof Action.Write write) {
                boolean known = state.owners().containsKey(write.document())
                        || state.unbooked().containsKey(write.document());
                for (FreeKey key : write.keys()) {
                    known |= state.holders().containsKey(key);
                    moves |= TableState.isAnothers(key, write.document().key(), state.holders());
                }
                boolean repeats = repeats(write, award.options().timeline().before());
                documents.add(
                        new WritePlan.DocumentChange(write.version().arrival(), write.rows(), !known, repeats, gone));
            } else if (taken != null && gone != null) {
                documents.add(new WritePlan.DocumentChange(taken.version().arrival(), null, false, false, gone));
            }
        }
        documents.sort(Comparator.comparingInt(WritePlan.DocumentChange::arrival));
        return new WritePlan.RowChanges(documents, state.holders().keySet(), moves);
    }

    private boolean repeats(Action.Write write, @Nullable Entry before) {
        if (before == null
                || before.applied().keptFor() != null
                || !write.document().equals(policy.ownedBy(before))) {
            return false;
        }
        String hash = write.version().change().contentHash();
        if (hash != null && before.seen().status() == Status.LOADED) {
            return hash.equals(before.seen().contentHash());
        }
        // The ledger has no hash of what the tables hold, so only the order tells.
        LedgerPosition applied = before.applied().position();
        return applied != null && !applied.isOlderThan(write.version().position());
    }
}
