package dev.xshred.pipeline.verify;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.load.Loader;
import dev.xshred.database.stored.KeySet;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.pipeline.verify.Difference.Repair;
import dev.xshred.pipeline.verify.Judgement.Subject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One comparison of a source with a pipeline's tables, while both may be written to. Its memory is bounded. */
public final class Verifier {
    private static final int BATCH = 500;

    /** By default, a repair deletes no more than this part of the documents. */
    private static final int SHARE_OF_DELETES = 10;

    /**
     * @param partial whether the source given is only a part of the pipeline's, so that nothing is extra
     * @param lag for how long a running pipeline may settle a difference by itself
     * @param mostDeletes a repair deletes nothing if more documents are gone; null for a tenth of them, or for none if
     *     a file could not be read
     * @param fillsLog whether repairs are written to the Python extractor's processing_log
     */
    public record Options(
            boolean repair,
            boolean partial,
            Duration lag,
            @Nullable Long mostDeletes,
            boolean fillsLog) {}

    /**
     * @param patience how long to retry after transient errors
     * @param batchBytes the heap of the documents that are compared at once, and again of their stored rows
     */
    public record Target(
            ConnectionSettings connection,
            TargetSettings settings,
            Mapping mapping,
            Duration patience,
            long batchBytes) {}

    /** Reads source rows again, as they are now. Each is shredded only when it is asked for. */
    public interface Rereader {
        void reread(List<String> sourceKeys, Consumer<Iterator<Incoming.Direct>> pages);
    }

    public interface Listener {
        void found(Difference difference);

        default void compared(long documents) {}

        /** The pipeline may yet settle this many. */
        default void waiting(long documents) {}
    }

    private final Options options;
    private final Listener listener;
    private final StoredDocuments documents;
    private final StoredLedger ledger;
    private final Transactions transactions;
    private final Judge judge;
    private final Repairs repairs;
    private final Tally tally = new Tally();
    private @Nullable Suspects suspects;
    private @Nullable Repair refusalToDelete;

    /** The first file or record that could not be read. Documents that seem to be gone may be inside it. */
    private @Nullable String firstUnread;

    private Verifier(Target target, Transactions transactions, Loader loader, Options options, Listener listener) {
        this.options = options;
        this.listener = listener;
        this.documents = new StoredDocuments(transactions, target.settings(), target.mapping());
        this.ledger = new StoredLedger(transactions, target.settings());
        this.judge = new Judge(ledger, documents, target.batchBytes());
        this.transactions = transactions;
        this.repairs = new Repairs(loader, judge, ledger, this::report);
    }

    /**
     * @param source every document once, shredded under the target's mapping
     * @param rereader null for a source that does not change, such as files
     */
    public static Tally verify(
            Iterator<Incoming.Direct> source,
            @Nullable Rereader rereader,
            Target target,
            Options options,
            Listener listener) {
        try (Transactions transactions = new Transactions(target.connection(), target.patience());
                Loader loader = new Loader(
                        target.connection(),
                        target.settings(),
                        target.mapping(),
                        target.patience(),
                        Loader.Listener.logging(options.fillsLog()))) {
            if (options.repair()) {
                loader.start();
            }
            return new Verifier(target, transactions, loader, options, listener)
                    .run(source, rereader, target.settings().deletes());
        }
    }

    private Tally run(Iterator<Incoming.Direct> source, @Nullable Rereader rereader, TargetSettings.Deletes deletes) {
        try (KeySet booked = new KeySet();
                KeySet sourceKeys = new KeySet();
                KeySet documentKeys = new KeySet();
                Suspects open = rereader == null
                        ? null
                        : new Suspects(rereader, ledger, judge, options.lag(), transactions::pause, this::settle)) {
            suspects = open;
            long entries = options.partial() ? 0 : listEntries(booked, deletes);
            while (source.hasNext()) {
                List<Fitted> batch = judge.nextBatch(source);
                batch.forEach(document -> note(document, sourceKeys, documentKeys));
                sort(judge.judge(batch.stream().map(Subject::of).toList()));
                tally.countRead(batch.size());
                listener.compared(tally.read());
            }
            try (Spool unseen = booked.without(sourceKeys)) {
                judgeUnseen(unseen, entries);
            }
            if (open != null) {
                open.settle(listener::waiting);
            }
            if (options.repair()) {
                repairs.finish();
            }
            tally.noteKept(deletes == TargetSettings.Deletes.KEEP ? ledger.deletedWithRows() : 0);
            tally.noteWithFindings(ledger.noted().changed());
            if (!options.partial()) {
                tally.note(Strays.find(documents, ledger, documentKeys));
            }
            return tally;
        }
    }

    private long listEntries(KeySet booked, TargetSettings.Deletes deletes) {
        return ledger.ask(0L, (entries, search) -> {
            long[] count = {0};
            Consumer<String> add = key -> {
                booked.add(key);
                count[0]++;
            };
            search.living(add);
            if (deletes == TargetSettings.Deletes.APPLY) {
                search.deletedWithRows(add);
            }
            return count[0];
        });
    }

    private void note(Fitted document, KeySet sourceKeys, KeySet documentKeys) {
        sourceKeys.add(document.sourceKey());
        Optional.ofNullable(document.nameKey()).ifPresent(sourceKeys::add);
        if (document.content() instanceof Content.Rows rows) {
            documentKeys.add(Strays.name(rows.root(), rows.documentKey()));
        }
        if (firstUnread == null && isUnread(document)) {
            firstUnread = document.name();
        }
    }

    /** A null in a split column has no XML either, but it was read, and hides no documents. */
    private static boolean isUnread(Fitted document) {
        return document.incoming() instanceof Incoming.FromFile file
                && file.change().xml() == null
                && !file.change().rows().findings().get(0).code().equals(FindingCode.NO_DOCUMENT);
    }

    private void judgeUnseen(Spool unseen, long entries) {
        long most = Objects.requireNonNullElse(options.mostDeletes(), Math.max(1, entries / SHARE_OF_DELETES));
        if (firstUnread != null && options.mostDeletes() == null) {
            refusalToDelete = Repair.failed(firstUnread + " could not be read, and may hold it; if the documents are"
                    + " really gone, add --max-deletes " + unseen.size());
        } else if (unseen.size() > most) {
            // The wrong table or half a folder looks just like this.
            refusalToDelete = Repair.failed("the source lacks " + unseen.size() + " of " + entries
                    + " documents; if they are really gone, add --max-deletes " + unseen.size());
        }
        for (Iterator<String> keys = unseen.iterator(); keys.hasNext(); ) {
            List<Judgement> gone = judge.judge(Spool.take(keys, BATCH).stream()
                    .map(key -> new Subject(key, null))
                    .toList());
            sort(suspects == null ? withoutLastGoodVersions(gone) : gone);
        }
    }

    /** The ledger records a file that no longer gives a key under its name. The rows of its last good version stay. */
    private List<Judgement> withoutLastGoodVersions(List<Judgement> gone) {
        Map<String, Entry> named =
                ledger.entries(gone.stream().map(Verifier::nameOf).toList());
        return gone.stream()
                .filter(judgement -> {
                    Entry file = named.get(nameOf(judgement));
                    return file == null
                            || file.sourceKey().equals(judgement.subject().key())
                            || file.seen().status() != Status.REJECTED;
                })
                .toList();
    }

    private static String nameOf(Judgement judgement) {
        String name =
                judgement.entry() == null ? null : judgement.entry().seen().ownName();
        return name == null ? judgement.subject().key() : StoredText.asKey(name);
    }

    private void sort(List<Judgement> judgements) {
        List<Judgement> decided = new ArrayList<>();
        for (Judgement judgement : judgements) {
            if (suspects != null && judgement.isOpen()) {
                suspects.add(judgement.subject());
            } else {
                decided.add(judgement);
            }
        }
        settle(decided, List.of());
    }

    private void settle(List<Judgement> judgements, List<Judgement> vanished) {
        List<Judgement> toMend = new ArrayList<>();
        for (Judgement judgement : judgements) {
            Verdict verdict = judgement.verdict();
            if (!options.repair() || !(verdict.isDifference() || verdict == Verdict.UNBOOKED)) {
                report(judgement.finding());
            } else if (verdict == Verdict.EXTRA && refusalToDelete != null) {
                report(judgement.finding().with(refusalToDelete));
            } else {
                toMend.add(judgement);
            }
        }
        repairs.mend(toMend);
        // These were not counted against the limit on deletes.
        Repair later = Repair.failed("it was deleted during this run; verify again");
        vanished.forEach(gone -> report(options.repair() ? gone.finding().with(later) : gone.finding()));
    }

    private void report(Difference difference) {
        Verdict verdict = difference.verdict();
        tally.count(verdict);
        if (verdict.isDifference() && difference.repair() != null) {
            tally.count(difference.repair().result());
        }
        if (verdict.isDifference() || verdict == Verdict.UNCHECKED || verdict == Verdict.CHANGING) {
            listener.found(difference);
        }
    }
}
