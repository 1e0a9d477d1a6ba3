package dev.xshred.pipeline.verify;

import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.load.Loader;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Document;
import dev.xshred.pipeline.rejects.Undecided;
import dev.xshred.pipeline.verify.Difference.Repair;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Repairs differences through the loader, each only if its ledger entry is unchanged since the comparison. */
final class Repairs {

    private final Loader loader;
    private final Judge judge;
    private final StoredLedger ledger;
    private final Consumer<Difference> report;
    private final Undecided<Difference> waiting = new Undecided<>();

    Repairs(Loader loader, Judge judge, StoredLedger ledger, Consumer<Difference> report) {
        this.loader = loader;
        this.judge = judge;
        this.ledger = ledger;
        this.report = report;
    }

    void mend(List<Judgement> judgements) {
        if (judgements.isEmpty()) {
            return;
        }
        List<Incoming> changes = judgements.stream().map(Repairs::change).toList();
        IdentityHashMap<Incoming, Outcome> outcomes = new IdentityHashMap<>();
        loader.fitAndWrite(changes).forEach(outcome -> outcomes.put(outcome.incoming(), outcome));
        // A trigger can undo a repair, so the tables are compared again.
        List<Judgement> after =
                judge.judge(judgements.stream().map(Judgement::subject).toList());
        for (int i = 0; i < judgements.size(); i++) {
            Outcome outcome = Objects.requireNonNull(outcomes.get(changes.get(i)));
            Difference difference = judgements.get(i).finding().with(repair(outcome, after.get(i)));
            if (!waiting.holdBack(outcome, difference)) {
                report.accept(difference);
            }
        }
    }

    /** Retries the documents that were blocked by another's keys, since that one may have been repaired by now. */
    void finish() {
        waiting.settle(loader, ledger, difference -> report.accept(difference.with(Repair.MENDED)), report);
    }

    private static Incoming change(Judgement judgement) {
        Entry entry = judgement.entry();
        Fitted document = judgement.subject().document();
        if (document == null) {
            // The delete is dated just after the last version, so that a replay does not undo it, and a wrong clock
            // cannot put it after a new row.
            Objects.requireNonNull(entry);
            return new Incoming.FromSource(
                    new Change.Delete(
                            entry.sourceKey(), null, entry.seen().position().nextTime()),
                    new Incoming.Condition.IfStillAt(entry.sourceKey(), entry.revision()));
        }
        if (entry != null && document.contentHash() != null && Judge.hasContent(entry, document)) {
            // The same version keeps its place, so that a replay of its record still reaches the rows.
            Change.Upsert upsert = (Change.Upsert) document.incoming().change();
            return Incoming.Rerun.of(
                    entry, new Document(upsert.sourceKey(), upsert.xml(), upsert.source()), upsert.rows(), null);
        }
        return ((Incoming.Direct) document.incoming())
                .on(new Incoming.Condition.IfStillAt(
                        document.sourceKey(), entry == null ? Entry.ABSENT : entry.revision()));
    }

    private static Repair repair(Outcome outcome, Judgement after) {
        if (outcome.result() == Outcome.Result.REJECTED) {
            String cause = outcome.findings().get(0).toString();
            return after.subject().document() == null
                    ? Repair.failed(cause)
                    : new Repair(Difference.Result.REJECTED, cause);
        }
        if (after.verdict() == Verdict.SAME || after.verdict() == Verdict.EXISTING || after.verdict() == Verdict.GONE) {
            return Repair.MENDED;
        }
        return switch (outcome.result()) {
            case ENTRY_CHANGED -> Repair.failed("something else wrote it meanwhile; verify again");
            case SKIPPED -> Repair.failed("the ledger has a version that was read later");
            default ->
                after.certain()
                        ? Repair.failed("it was written and still differs, perhaps through a trigger")
                        : Repair.MENDED;
        };
    }
}
