package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.Status;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Goes through a batch in the order of arrival, and puts each change on the timeline of its source row. */
final class Coalescing {
    private final LedgerState ledger;
    private final Policy policy;
    private final Map<String, Growing> timelines = new LinkedHashMap<>();
    private final Map<String, Entry> settled = new LinkedHashMap<>();

    private Coalescing(LedgerState ledger, Policy policy) {
        this.ledger = ledger;
        this.policy = policy;
    }

    static Batch of(List<Fitted> changes, LedgerState ledger, Policy policy) {
        Coalescing coalescing = new Coalescing(ledger, policy);
        List<Outcome> outcomes = new ArrayList<>(changes.size());
        for (Fitted change : changes) {
            outcomes.add(coalescing.add(outcomes.size(), change));
        }
        List<Timeline> timelines = new ArrayList<>();
        for (Growing grown : coalescing.timelines.values()) {
            if (grown.isTouched()) {
                timelines.add(new Timeline(
                        grown.sourceKey,
                        grown.before,
                        Objects.requireNonNull(grown.seen),
                        grown.newest,
                        grown.reaching));
                coalescing.settled.remove(grown.sourceKey);
            }
        }
        return new Batch(timelines, outcomes, List.copyOf(coalescing.settled.values()));
    }

    private Outcome add(int arrival, Fitted change) {
        Growing timeline = timelineOf(change.sourceKey());
        if (isForgotten(change)) {
            return timeline.outcome(change, Outcome.Result.SKIPPED, List.of());
        }
        if (change.incoming().condition() instanceof Incoming.Condition.IfStillAt wanted
                && !timelineOf(wanted.sourceKey()).isStillAt(wanted.revision())) {
            return timeline.outcome(change, Outcome.Result.ENTRY_CHANGED, List.of());
        }
        String nameKey = change.nameKey();
        if (nameKey != null && timeline.hasOtherFileOfRun(change)) {

            return timelineOf(nameKey)
                    .reject(
                            arrival,
                            change,
                            change.position(),
                            Batch.duplicate(String.valueOf(timeline.seenName()), change.sourceKey()));
        }
        Entry named = nameKey == null ? null : ledger.entries().get(nameKey);
        if (named != null
                && Objects.equals(named.seen().ownName(), change.incoming().ownName())
                && named.applied().documentKey() == null) {
            settled.put(named.sourceKey(), named);
        }
        return timeline.add(arrival, change);
    }

    /** When in doubt the erasure wins, so a version is dated at the earliest time that it can have. */
    private boolean isForgotten(Fitted change) {
        Instant upTo = ledger.forgotten().get(change.sourceKey());
        // A rerun has a ledger entry, so it has passed this test before.
        return upTo != null
                && !(change.incoming() instanceof Incoming.Rerun)
                && !change.position().earliest().isAfter(upTo);
    }

    private Growing timelineOf(String sourceKey) {
        return timelines.computeIfAbsent(sourceKey, Growing::new);
    }

    /** A {@link Timeline} in the making. */
    private final class Growing {
        final String sourceKey;
        final @Nullable Entry before;
        final List<Version> reaching = new ArrayList<>(1);

        @Nullable
        Version newest;

        @Nullable
        LedgerPosition seen;

        Growing(String sourceKey) {
            this.sourceKey = sourceKey;
            this.before = ledger.entries().get(sourceKey);
            this.seen = before == null ? null : before.seen().position();
        }

        Outcome add(int arrival, Fitted change) {
            // A mirrored version was already ordered by the live ledger.
            seen = change.incoming() instanceof Incoming.Mirror ? null : seen;
            LedgerPosition position =
                    seen == null ? change.position() : change.position().placedAgainst(seen);
            if (seen != null && position.isOlderThan(seen)) {
                seen = seen.carryingOn(change.position());
                if (!isLoadedContent(change)) {
                    return addLatecomer(arrival, change, seen);
                }
                // An earlier reading of the very document that is loaded is as good as the latest, so a replay reaches
                // it.
                position = seen;
            }
            if (change.content() instanceof Content.Unchanged) {
                return addUnchanged(arrival, change, position);
            }
            boolean isNew = seen == null || seen.isOlderThan(position);
            Version version = new Version(arrival, change, position, change.content(), isNew, isHeld(change));
            newest = version;
            seen = position;
            reach(version);
            return change.content() instanceof Content.Rejected rejected
                    ? outcome(change, Outcome.Result.REJECTED, rejected.findings())
                    : outcome(change, Outcome.Result.SKIPPED, List.of());
        }

        /**
         * Adds a version that is older than the newest seen. It sets no status, but may still be newer than what the
         * tables hold: the newest may be rejected, or a delete whose rows were kept.
         */
        private Outcome addLatecomer(int arrival, Fitted change, LedgerPosition newer) {
            LedgerPosition applied = reaching.isEmpty()
                    ? before == null ? null : before.applied().position()
                    : reaching.get(reaching.size() - 1).position();
            // A record that follows a newer version in the log is a stale repeat, so its offset must not order it.
            LedgerPosition own =
                    change.position().cameAfter(newer) ? change.position().withoutPlace() : change.position();
            LedgerPosition position = applied == null ? own : own.placedAgainst(applied);
            if (applied == null || !(applied.isSameReadingAs(newer) || position.isOlderThan(applied))) {
                reach(new Version(arrival, change, position, change.content(), false, isKept(change)));
            }
            return outcome(change, Outcome.Result.SKIPPED, List.of());
        }

        private Outcome addUnchanged(int arrival, Fitted change, LedgerPosition position) {
            boolean hasEarlier = newest != null
                    ? !(newest.content() instanceof Content.Deleted)
                    : before != null && !before.seen().status().yieldsKeys();
            if (hasEarlier && !policy.readsSource()) {
                return outcome(change, Outcome.Result.SKIPPED, List.of());
            }
            String why = policy.readsSource()
                    ? "the contract reads other columns of the row, which may have changed"
                    : "the ledger has no earlier version of it";
            String message = "the source left the unchanged XML out of this update, and " + why
                    + "; have the source select it again";
            return reject(arrival, change, position, Finding.of(FindingCode.UNAVAILABLE_VALUE, message));
        }

        Outcome reject(int arrival, Fitted change, LedgerPosition position, Finding reason) {
            newest = new Version(arrival, change, position, new Content.Rejected(List.of(reason)), true, false);
            seen = position;
            return outcome(change, Outcome.Result.REJECTED, List.of(reason));
        }

        private void reach(Version version) {
            if (version.content() instanceof Content.Rows) {
                reaching.add(version);
            } else if (version.content() instanceof Content.Deleted && policy.appliesDeletes()) {
                // A delete cannot lose a key conflict, so no earlier version is needed as a fallback.
                reaching.clear();
                reaching.add(version);
            }
        }

        private boolean isHeld(Fitted change) {
            return isKept(change)
                    || (change.incoming().condition() instanceof Incoming.Condition.UnlessLoaded
                            && change.content() instanceof Content.Rows
                            && hasSameRows()
                            && policy.holds(before, change.contentHash()));
        }

        private boolean isKept(Fitted change) {
            return change.content() instanceof Content.Rows
                    && hasSameRows()
                    && policy.keeps(before, change.contentHash());
        }

        /** Whether nothing in the batch so far would change the rows. A held version follows only others that are. */
        private boolean hasSameRows() {
            return reaching.isEmpty() || reaching.get(reaching.size() - 1).isHeld();
        }

        private boolean isLoadedContent(Fitted change) {
            String hash = change.contentHash();
            if (hash == null) {
                return false;
            }
            return newest != null
                    ? newest.content() instanceof Content.Rows
                            && hash.equals(newest.change().contentHash())
                    : before != null
                            && before.seen().status() == Status.LOADED
                            && hash.equals(before.seen().contentHash());
        }

        boolean hasOtherFileOfRun(Fitted file) {
            LedgerPosition.Place place = file.position().place();
            boolean areRivals = file.incoming() instanceof Incoming.Mirror
                    ? seenName() != null
                    : place != null && place.isRun() && seen != null && place.equals(seen.place());
            return areRivals && !Objects.equals(file.incoming().ownName(), seenName());
        }

        boolean isStillAt(long revision) {
            return !isTouched() && revision == (before == null ? Entry.ABSENT : before.revision());
        }

        boolean isTouched() {
            return newest != null
                    || !reaching.isEmpty()
                    || (before != null && !before.seen().position().equals(seen));
        }

        @Nullable
        String seenName() {
            return newest != null
                    ? newest.change().incoming().ownName()
                    : before == null ? null : before.seen().ownName();
        }

        Outcome outcome(Fitted change, Outcome.Result result, List<Finding> findings) {
            return new Outcome(change.incoming(), sourceKey, result, findings, 0);
        }
    }
}
