package dev.xshred.database.load;

import dev.xshred.database.ledger.Booking;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.Status;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one change does, given its entry. It reaches the rows unless a newer version has; it sets the status unless a
 * newer version has been seen.
 */
final class Step {
    private final Prepared change;
    private final String key;
    private final @Nullable Entry before;
    private final LedgerPosition position;

    /** An earlier rejection of the same file, booked under its name, which this change settles. */
    private @Nullable Entry settled;

    private boolean writes;
    private boolean removes;
    private @Nullable String documentKey;

    /** Null if the status stays as it is. */
    private @Nullable Status status;

    private List<Finding> findings;
    private Entry.@Nullable Blocker blocker;
    private boolean entryChanged;
    private boolean alreadyLoaded;

    private Step(Prepared change, String key, @Nullable Entry before) {
        this.change = change;
        this.key = key;
        this.before = before;
        this.position = positionOf(change, before);
        this.findings = change.findings();
    }

    /** An earlier reading of the very document that is loaded is as good as the latest, so a replay reaches it. */
    private static LedgerPosition positionOf(Prepared change, @Nullable Entry before) {
        LedgerPosition own = change.incoming().position();
        return before != null
                        && before.holds(change.contentHash(), before.seen().contract())
                        && own.isOlderThan(before.seen().position())
                ? before.seen().position()
                : own;
    }

    /** @param forgottenUpTo the time of reading up to which its source row was erased, if it was */
    static Step of(Prepared change, Map<String, Entry> entries, @Nullable Instant forgottenUpTo, Session.Terms terms) {
        Entry before = entries.get(change.key());
        String nameKey = change.nameKey();
        Entry named = nameKey == null ? null : entries.get(nameKey);
        Step step = new Step(change, change.key(), before);
        if (forgottenUpTo != null && !change.incoming().position().readAt().isAfter(forgottenUpTo)) {
            return step;
        }
        Long expected = change.incoming().expectedRevision();
        if (expected != null && expected != revision(before) && (named == null || expected != named.revision())) {
            step.entryChanged = true;
        } else if (nameKey != null && before != null && isSecondOfRun(change.incoming(), before)) {
            step = new Step(change, nameKey, named);
            step.reject(Finding.of(
                    FindingCode.DUPLICATE_KEY,
                    "the file " + before.seen().ownName() + " has the same key, " + change.key() + ", and came first"));
        } else {
            step.decide(terms);
            boolean sameFile = named != null
                    && Objects.equals(named.seen().ownName(), change.incoming().ownName());
            step.settled = named != null && sameFile && named.applied().documentKey() == null ? named : null;
        }
        return step;
    }

    static long revision(@Nullable Entry entry) {
        return entry == null ? Entry.ABSENT : entry.revision();
    }

    private static boolean isSecondOfRun(Incoming incoming, Entry before) {
        LedgerPosition.Place place = incoming.position().place();
        return place != null
                && place.isRun()
                && place.equals(before.seen().position().place())
                && !Objects.equals(incoming.ownName(), before.seen().ownName());
    }

    private void decide(Session.Terms terms) {
        Incoming incoming = change.incoming();
        LedgerPosition applied = before == null ? null : before.applied().position();
        boolean newest = before == null || !position.isOlderThan(before.seen().position());
        boolean reachesRows = newest || applied == null || !position.isOlderThan(applied);
        Prepared.Rows rows = change.rows();
        if (change.refused()) {
            status = newest ? Status.REJECTED : null;
        } else if (rows != null) {
            alreadyLoaded = newest
                    && incoming.skipsIfLoaded()
                    && before != null
                    && ownedBefore(terms.rootTable()) != null
                    && before.holds(change.contentHash(), terms.contract());
            writes = reachesRows && !alreadyLoaded;
            documentKey = rows.documentKey();
            status = newest ? Status.LOADED : null;
        } else if (incoming.change() instanceof Change.Delete) {
            removes = reachesRows && terms.appliesDeletes();
            status = newest ? Status.DELETED : null;
        } else if (newest && terms.readsSource()) {
            rejectUnchanged("the contract reads other columns of the row, which may have changed");
        } else if (newest && (before == null || before.seen().status().yieldsKeys())) {
            rejectUnchanged("the ledger has no earlier version of it");
        }
    }

    private void rejectUnchanged(String why) {
        reject(Finding.of(
                FindingCode.UNAVAILABLE_VALUE,
                "the source left the unchanged XML out of this update, and " + why
                        + "; have the source select it again"));
    }

    private void reject(Finding reason) {
        status = Status.REJECTED;
        findings = List.of(reason);
    }

    /** Gives up writing. An older version leaves no trace of that, since a newer one speaks for the row. */
    void block(Finding reason, Entry.@Nullable Blocker by) {
        writes = false;
        if (status != null) {
            reject(reason);
            blocker = by;
        }
    }

    String key() {
        return key;
    }

    @Nullable
    Entry before() {
        return before;
    }

    @Nullable
    Entry settled() {
        return settled;
    }

    boolean writes() {
        return writes;
    }

    boolean removes() {
        return removes;
    }

    /** Only for a step that writes. */
    List<Row> rows(TargetTable table) {
        return Objects.requireNonNull(change.rows()).tables().get(table.index());
    }

    /** Only for a step that writes. */
    String documentKey() {
        return Objects.requireNonNull(documentKey);
    }

    /** The root row exists under a key that the database holds equal, and is known by that until it is updated. */
    void respell(String storedKey) {
        documentKey = storedKey;
    }

    /** The document that the entry owned before this step. */
    @Nullable
    String ownedBefore(String rootTable) {
        return before != null && before.applied().rootTable().equals(rootTable)
                ? before.applied().documentKey()
                : null;
    }

    /** Whether the source row counts as deleted after this step. */
    boolean endsDeleted() {
        return status != null
                ? status.yieldsKeys()
                : before != null && before.seen().status().yieldsKeys();
    }

    /** Null if the entry stays as it is. */
    @Nullable
    Booking booking(Session.Terms terms) {
        if (status == null && !writes && !removes) {
            return null;
        }
        if (status == null) {
            Entry.Seen seen = Objects.requireNonNull(before).seen();
            return new Booking(
                    new Entry(terms.pipeline(), key, Entry.newRevision(), seen, applied(terms)), before, null, null);
        }
        Incoming incoming = change.incoming();
        Document kept = status == Status.REJECTED && incoming.change() instanceof Change.Upsert upsert
                ? new Document(upsert.sourceKey(), upsert.xml(), upsert.source())
                : null;
        Entry.Seen seen = new Entry.Seen(
                status,
                position,
                incoming.ownName(),
                change.contentHash(),
                terms.contract(),
                change.rows() == null ? 0 : change.rows().skipped(),
                findings.size(),
                kept == null || kept.xml() == null ? null : blocker);
        // A rerun that fails again must not wake the documents that wait for this one: two could wake each other for
        // ever.
        long revision = incoming.isRerun() && !writes ? revision(before) : Entry.newRevision();
        return new Booking(new Entry(terms.pipeline(), key, revision, seen, applied(terms)), before, findings, kept);
    }

    private Entry.Applied applied(Session.Terms terms) {
        if (writes || removes) {
            String written = writes ? Objects.requireNonNull(change.rows()).documentKey() : null;
            return new Entry.Applied(terms.rootTable(), written, position);
        }
        LedgerPosition earlier = before == null ? null : before.applied().position();
        return new Entry.Applied(terms.rootTable(), ownedBefore(terms.rootTable()), alreadyLoaded ? position : earlier);
    }

    Outcome outcome() {
        Incoming incoming = change.incoming();
        Prepared.Rows rows = change.rows();
        if (writes && rows != null) {
            int count = rows.tables().stream().mapToInt(List::size).sum();
            return new Outcome(incoming, key, Outcome.Result.LOADED, findings, count);
        }
        if (status == Status.REJECTED) {
            return new Outcome(incoming, key, Outcome.Result.REJECTED, findings, 0);
        }
        Outcome.Result unwritten = entryChanged ? Outcome.Result.ENTRY_CHANGED : Outcome.Result.SKIPPED;
        return new Outcome(
                incoming, key, status == Status.DELETED || removes ? Outcome.Result.DELETED : unwritten, List.of(), 0);
    }
}
