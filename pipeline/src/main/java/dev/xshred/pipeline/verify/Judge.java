package dev.xshred.pipeline.verify;

import dev.xshred.database.Batches;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.RowComparison;
import dev.xshred.database.fit.RowDifference;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import dev.xshred.pipeline.verify.Judgement.Subject;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a batch of documents with the ledger and the tables. It takes no lock. */
final class Judge {
    private static final int LARGEST_BATCH = 500;
    private static final int MOST_ROWS_NAMED = 10;

    /** These say more about the limits of this run than about the document. */
    private static final Set<String> NOT_READ = Set.of(FindingCode.LIMIT, FindingCode.UNREADABLE);

    private final StoredLedger ledger;
    private final StoredDocuments documents;
    private final Policy policy;
    private final RowComparison comparison;
    private final String contract;
    private final long batchBytes;

    Judge(StoredLedger ledger, StoredDocuments documents, long batchBytes) {
        this.batchBytes = batchBytes;
        this.ledger = ledger;
        this.documents = documents;
        this.policy = documents.policy();
        this.comparison = documents.comparison();
        this.contract = policy.contract();
    }

    /** As many as are judged at once. */
    List<Fitted> nextBatch(Iterator<Incoming.Direct> source) {
        Iterator<Fitted> fitted = new Iterator<>() {
            @Override
            public boolean hasNext() {
                return source.hasNext();
            }

            @Override
            public Fitted next() {
                return documents.fitter().fit(source.next());
            }
        };
        return Batches.take(fitted, LARGEST_BATCH, batchBytes, Fitted::bytes);
    }

    /** In the order of the subjects. */
    List<Judgement> judge(List<Subject> subjects) {
        Map<String, Entry> entries = ledger.entries(subjects.stream()
                .flatMap(subject -> Stream.of(
                        subject.key(),
                        subject.document() == null ? null : subject.document().nameKey()))
                .filter(Objects::nonNull)
                .toList());
        List<Judgement> judgements = compare(subjects, entries);
        // A document's rows change only together with its entry, so an unchanged entry proves that they were read
        // consistently.
        Map<String, Entry> after = ledger.entries(judgements.stream()
                .filter(judgement -> judgement.verdict().isDifference())
                .map(judgement -> judgement.subject().key())
                .toList());
        return judgements.stream()
                .map(judgement -> judgement.verdict().isDifference()
                                && !Objects.equals(
                                        judgement.entry(),
                                        after.get(judgement.subject().key()))
                        ? judgement.changing()
                        : judgement)
                .toList();
    }

    private List<Judgement> compare(List<Subject> subjects, Map<String, Entry> entries) {
        IdentityHashMap<Subject, Judgement> compared = new IdentityHashMap<>();
        for (TargetTable root : policy.tables().roots()) {
            List<Subject> accepted = subjects.stream()
                    .filter(subject -> isAccepted(subject) && rows(subject).root() == root.index())
                    .toList();
            List<Content.Rows> expected =
                    documents.asStored(accepted.stream().map(Judge::rows).toList());
            documents.read(
                    root,
                    expected.stream()
                            .map(rows -> root.keyOf(rows.keys().get(0).row()))
                            .toList(),
                    batchBytes,
                    (first, stored) -> {
                        List<Sides> sides = IntStream.range(0, stored.size())
                                .mapToObj(i -> sides(accepted.get(first + i), expected.get(first + i), stored.get(i)))
                                .toList();
                        compareRows(sides, entries).forEach(judgement -> compared.put(judgement.subject(), judgement));
                    });
        }
        List<Judgement> judgements = new ArrayList<>();
        for (Subject subject : subjects) {
            Entry entry = entries.get(subject.key());
            Fitted document = subject.document();
            Judgement ofRows = compared.get(subject);
            if (document == null) {
                judgements.add(ofGone(subject, entry));
            } else if (isRejectedTwin(document, entry, entries)) {
                judgements.add(Judgement.of(subject, entry, Verdict.REJECTED, ""));
            } else {
                judgements.add(ofRows != null ? ofRows : ofRejected(subject, document, entry));
            }
        }
        return judgements;
    }

    /** @param document with its key as the root table spells it, where that has it */
    private record Sides(Subject subject, DocumentId document, List<List<Row>> expected, List<List<Row>> stored) {}

    private Sides sides(Subject subject, Content.Rows expected, List<List<Row>> stored) {
        List<Row> root = stored.get(expected.root());
        String key = root.isEmpty()
                ? expected.documentKey()
                : policy.tables().all().get(expected.root()).spellKey(root.get(0));
        return new Sides(subject, policy.document(expected.root(), key), expected.tables(), stored);
    }

    private List<Judgement> compareRows(List<Sides> all, Map<String, Entry> entries) {
        Map<DocumentId, Entry> owners = ledger.owners(all.stream()
                .filter(sides -> !owns(entries.get(sides.subject().key()), sides.document()))
                .map(Sides::document)
                .toList());
        return all.stream()
                .map(sides -> ofAccepted(sides, entries.get(sides.subject().key()), owners))
                .toList();
    }

    private Judgement ofGone(Subject subject, @Nullable Entry entry) {
        if (entry != null && !entry.seen().status().yieldsKeys()) {
            String reason = "the source no longer has it, and the ledger says "
                    + entry.seen().status();
            return Judgement.of(subject, entry, Verdict.EXTRA, reason);
        }
        if (entry != null
                && policy.settings().deletes() == TargetSettings.Deletes.APPLY
                && entry.applied().documentKey() != null) {
            return Judgement.of(subject, entry, Verdict.EXTRA, "it is deleted, and its rows are still there");
        }
        return Judgement.of(subject, entry, Verdict.GONE, "");
    }

    /** The ledger records the second of two files with one key under its file name. */
    private static boolean isRejectedTwin(Fitted document, @Nullable Entry entry, Map<String, Entry> entries) {
        Entry named = document.nameKey() == null ? null : entries.get(document.nameKey());
        return entry != null
                && named != null
                && !Objects.equals(entry.seen().ownName(), named.seen().ownName())
                && named.seen().status() == Status.REJECTED
                && hasContent(named, document);
    }

    private static Judgement ofRejected(Subject subject, Fitted document, @Nullable Entry entry) {
        Finding cause = ((Content.Rejected) document.content()).findings().get(0);
        if (entry == null) {
            return Judgement.of(subject, null, Verdict.MISSING, "the ledger lacks it, and it is rejected: " + cause);
        }
        Status status = entry.seen().status();
        boolean notRead = NOT_READ.contains(cause.code());
        if (status == Status.REJECTED && (notRead || hasContent(entry, document))) {
            return Judgement.of(subject, entry, Verdict.REJECTED, "");
        }
        if (status == Status.LOADED && notRead) {
            return Judgement.of(subject, entry, Verdict.UNCHECKED, cause.toString());
        }
        String booked = hasContent(entry, document) ? "it" : "another version";
        return Judgement.of(
                subject,
                entry,
                Verdict.DIFFERING,
                "the ledger has " + booked + " as " + status + ", but it is rejected: " + cause);
    }

    private Judgement ofAccepted(Sides sides, @Nullable Entry entry, Map<DocumentId, Entry> owners) {
        Subject subject = sides.subject();
        Fitted document = Objects.requireNonNull(subject.document());
        List<List<Row>> stored = sides.stored();
        boolean seenAsItIs = policy.hasSeen(entry, document.contentHash());
        Status status = entry == null ? null : entry.seen().status();
        if (seenAsItIs && status == Status.REJECTED) {
            // The database refused it, or its key is taken.
            return Judgement.of(subject, entry, Verdict.REJECTED, "");
        }
        if (status == Status.LOADED && policy.keeps(entry, document.contentHash())) {
            return Judgement.of(subject, entry, Verdict.EXISTING, "");
        }
        DocumentId key = sides.document();
        Entry owner = owns(entry, key) ? null : owners.get(key);
        if (owner != null) {
            String reason = "its key " + key.key() + " belongs to " + owner.sourceKey() + " of the pipeline "
                    + owner.pipeline();
            return Judgement.of(subject, entry, Verdict.MISSING, reason);
        }
        List<RowDifference> first = new ArrayList<>();
        int[] all = {0};
        comparison.compare(sides.expected(), stored, difference -> {
            if (all[0]++ < MOST_ROWS_NAMED) {
                first.add(difference);
            }
        });
        boolean booked = status == Status.LOADED && owns(entry, key);
        if (first.isEmpty() && (booked || entry == null)) {
            boolean current = booked && entry != null && entry.seen().contract().equals(contract);
            return Judgement.of(subject, entry, current ? Verdict.SAME : Verdict.UNBOOKED, "");
        }
        String reason = reason(document, entry);
        Difference difference = stored.stream().allMatch(List::isEmpty)
                ? new Difference(Verdict.MISSING, subject.name(), reason, List.of(), 0, null)
                : new Difference(Verdict.DIFFERING, subject.name(), reason, first, all[0] - first.size(), null);
        return new Judgement(subject, entry, difference, seenAsItIs && booked);
    }

    private String reason(Fitted document, @Nullable Entry entry) {
        if (entry == null) {
            return "the ledger lacks it";
        }
        Entry.Seen seen = entry.seen();
        if (seen.status() != Status.LOADED) {
            return "the ledger says " + seen.status();
        }
        if (!hasContent(entry, document)) {
            boolean otherFile = document.nameKey() != null
                    && seen.ownName() != null
                    && !seen.ownName().equals(document.name());
            return otherFile
                    ? "the tables have " + seen.ownName() + " under its key"
                    : "the tables have another version";
        }
        return seen.contract().equals(contract)
                ? "its rows were changed after it was loaded"
                : "it was loaded under another contract";
    }

    static boolean hasContent(Entry entry, Fitted document) {
        return Objects.equals(entry.seen().contentHash(), document.contentHash());
    }

    private static boolean owns(@Nullable Entry entry, DocumentId document) {
        return entry != null && document.equals(entry.document());
    }

    private static boolean isAccepted(Subject subject) {
        return subject.document() != null && subject.document().content() instanceof Content.Rows;
    }

    private static Content.Rows rows(Subject subject) {
        return (Content.Rows) Objects.requireNonNull(subject.document()).content();
    }
}
