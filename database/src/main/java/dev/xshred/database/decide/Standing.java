package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Booking;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.ledger.Waiting;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The ledger status of a source row's newest version, once key conflicts are decided.
 *
 * @param details null to leave the ledger entry's findings and kept XML unchanged
 */
record Standing(Entry.Seen seen, Booking.@Nullable Details details) {
    /** @param revision that of the entries which the batch writes */
    static Standing of(KeyContest.Award award, TableState state, Policy policy, long revision) {
        Standing standing = ofNewest(award, state, policy, revision);
        return new Standing(standing.seen.at(award.options().timeline().seen()), standing.details);
    }

    private static Standing ofNewest(KeyContest.Award award, TableState state, Policy policy, long revision) {
        Timeline timeline = award.options().timeline();
        Version newest = timeline.newest();
        Entry before = timeline.before();
        Action taken = award.taken();
        if (newest == null) {
            return new Standing(Objects.requireNonNull(before).seen(), null);
        }
        if (newest.content() instanceof Content.Rejected rejected) {
            return rejected(newest, rejected.findings(), null, policy);
        }
        if (!(newest.content() instanceof Content.Rows rows)) {
            Status status = newest.change().incoming() instanceof Incoming.Mirror mirror
                    ? mirror.entry().seen().status()
                    : Status.DELETED;
            return new Standing(seen(status, newest, 0, policy), Booking.Details.NONE);
        }
        if (taken == null || taken.version().arrival() != newest.arrival()) {
            Finding barred = award.options().barred();
            return barred != null
                    ? rejected(newest, List.of(barred), null, policy)
                    : blocked(award, newest, rows, state, policy, revision);
        }
        if (taken instanceof Action.Confirm && before != null && before.seen().status() == Status.LOADED) {
            return new Standing(seen(Status.LOADED, newest, before.seen().findings(), policy), null);
        }
        List<Finding> findings = findingsOf(taken, rowsOf(taken, rows));
        return new Standing(
                seen(Status.LOADED, newest, findings.size(), policy), new Booking.Details(findings, null, null));
    }

    /** A write may have left rows out, and noted that. */
    static Content.Rows rowsOf(Action taken, Content.Rows given) {
        return taken instanceof Action.Write write ? write.rows() : given;
    }

    /** Where rows are kept, nothing of the document is stored, so no lenient column has changed a value. */
    static List<Finding> findingsOf(Action taken, Content.Rows rows) {
        return taken instanceof Action.Adopt adopt && adopt.difference() != null
                ? List.of(adopt.difference())
                : rows.findings();
    }

    private static Standing blocked(
            KeyContest.Award award, Version newest, Content.Rows rows, TableState state, Policy policy, long revision) {
        DocumentId document = TableState.documentOf(rows, state.holders(), policy);
        Map<String, Long> blockers = new LinkedHashMap<>();
        for (KeyContest.Obstacle obstacle : award.obstacles()) {
            String holder = obstacle.holder();
            if (holder != null && StoredText.fitsKey(holder)) {
                Entry owner = state.owners().get(document.sibling(holder));
                blockers.put(
                        holder,
                        obstacle.winner() != null
                                ? revision
                                : owner == null ? Entry.ABSENT : owner.applied().revision());
            }
        }
        boolean tried = newest.change().incoming() instanceof Incoming.Rerun rerun
                && rerun.knownBlockers() != null
                && rerun.knownBlockers().containsAll(blockers.keySet());
        KeyContest.Obstacle first = award.obstacles().get(0);

        String message = "document " + document.key() + " (source key "
                + award.options().timeline().sourceKey() + ") has the key "
                + policy.tables()
                        .all()
                        .get(first.key().table())
                        .spellKey(first.key().row())
                + ", whose row belongs to " + holder(first, state, policy)
                + (blockers.size() > 1 ? "; it waits for " + blockers.size() + " documents in all" : "");
        String table = policy.tables().all().get(first.key().table()).name();
        Finding reason = new Finding(FindingCode.KEY_TAKEN, table, null, null, message, null);
        return rejected(newest, List.of(reason), new Waiting(document, blockers, tried), policy);
    }

    private static String holder(KeyContest.Obstacle obstacle, TableState state, Policy policy) {
        if (obstacle.holder() == null) {
            return "no document of "
                    + policy.tables()
                            .all()
                            .get(obstacle.key().table())
                            .root()
                            .bound()
                            .stored()
                            .name();
        }
        String document = "document " + obstacle.holder();
        if (obstacle.winner() != null) {
            return document + " (source key " + obstacle.winner() + " of pipeline " + policy.pipeline() + ")";
        }
        Entry owner = state.owners().get(policy.document(obstacle.key().table(), obstacle.holder()));
        if (owner == null) {
            return document + " (not in the ledger)";
        }
        return document + " (source key " + owner.sourceKey() + " of pipeline " + owner.pipeline() + ")"
                + (owner.seen().status() == Status.REJECTED
                        ? ", the last good version of a row that is rejected now; fix or forget that one"
                        : "");
    }

    private static Standing rejected(Version newest, List<Finding> findings, @Nullable Waiting waiting, Policy policy) {
        Document kept = newest.change().incoming().change() instanceof Change.Upsert upsert
                ? new Document(upsert.sourceKey(), upsert.xml(), upsert.source())
                : null;
        // Without its XML it cannot be run again.
        return new Standing(
                seen(Status.REJECTED, newest, findings.size(), policy),
                new Booking.Details(findings, kept, kept == null || kept.xml() == null ? null : waiting));
    }

    private static Entry.Seen seen(Status status, Version newest, int findings, Policy policy) {
        Fitted change = newest.change();
        int skipped = newest.content() instanceof Content.Rows rows ? rows.skipped() : 0;
        return new Entry.Seen(
                status,
                newest.position(),
                change.incoming().ownName(),
                change.contentHash(),
                policy.contract(),
                skipped,
                findings);
    }
}
