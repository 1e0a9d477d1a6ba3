package dev.xshred.database.verify;

import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.load.Incoming;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.Outcome;
import dev.xshred.database.load.StoredForm.Expected;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.database.verify.Difference.Repair;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Document;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Mends differences through the loader, each only if its entry is still the one that was judged. */
final class Repairs {
    /** Past this many, a document that waits for another is reported at once, as rejected. */
    private static final int MOST_BLOCKED = 10_000;

    private record Blocked(String key, Difference difference) {}

    private final Loader loader;
    private final Judge judge;
    private final StoredLedger ledger;
    private final Consumer<Difference> report;
    private final List<Blocked> blocked = new ArrayList<>();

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
        loader.write(changes).forEach(outcome -> outcomes.put(outcome.incoming(), outcome));
        // A trigger can undo a repair, so the tables have the last word.
        List<Judgement> after =
                judge.judge(judgements.stream().map(Judgement::subject).toList());
        for (int i = 0; i < judgements.size(); i++) {
            Outcome outcome = Objects.requireNonNull(outcomes.get(changes.get(i)));
            Difference difference = judgements.get(i).finding().with(repair(outcome, after.get(i)));
            Entry entry = after.get(i).entry();
            if (entry != null && entry.seen().blocker() != null && blocked.size() < MOST_BLOCKED) {
                blocked.add(new Blocked(entry.sourceKey(), difference));
            } else {
                report.accept(difference);
            }
        }
    }

    /** Runs the documents again whose rows another one had, which may have been mended since. */
    void finish() {
        if (blocked.isEmpty()) {
            return;
        }
        loader.rerunAllUnblocked();
        Map<String, Entry> entries =
                ledger.entries(blocked.stream().map(Blocked::key).toList());
        for (Blocked one : blocked) {
            Entry entry = entries.get(one.key());
            boolean loaded = entry != null && entry.seen().status() == Status.LOADED;
            report.accept(loaded ? one.difference().with(Repair.MENDED) : one.difference());
        }
    }

    private static Incoming change(Judgement judgement) {
        Entry entry = judgement.entry();
        Expected document = judgement.subject().document();
        if (document == null) {
            // Just after the last version: a replay of that does not undo it, and no clock can put it ahead of a new
            // row.
            Objects.requireNonNull(entry);
            return Incoming.fromSource(new Change.Delete(
                            entry.sourceKey(),
                            null,
                            entry.seen().position().readAt().plus(1, ChronoUnit.MICROS)))
                    .ifStillAt(entry.revision());
        }
        if (entry != null && document.contentHash() != null && Judge.hasContent(entry, document)) {
            // The same version keeps its place, so that a replay of its record still reaches the rows.
            Change.Upsert upsert = document.upsert();
            return Incoming.again(
                    entry, new Document(upsert.sourceKey(), upsert.xml(), upsert.source()), upsert.rows());
        }
        return document.incoming().ifStillAt(entry == null ? Entry.ABSENT : entry.revision());
    }

    private static Repair repair(Outcome outcome, Judgement after) {
        if (outcome.result() == Outcome.Result.REJECTED) {
            String cause = outcome.findings().get(0).toString();
            return after.subject().document() == null
                    ? Repair.failed(cause)
                    : new Repair(Difference.Result.REJECTED, cause);
        }
        if (after.verdict() == Verdict.SAME || after.verdict() == Verdict.GONE) {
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
