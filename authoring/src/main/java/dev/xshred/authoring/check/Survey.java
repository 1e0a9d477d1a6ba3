package dev.xshred.authoring.check;

import dev.xshred.authoring.Sample;
import dev.xshred.authoring.SeenKeys;
import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.TableMapping;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Accumulates the statistics that a report needs for one contract, a document at a time. */
final class Survey {
    private static final int MOST_ROOTS = 10;
    private static final int BATCH = 500;
    private static final int BATCH_BYTES = 8 << 20;

    final Contract contract;
    final Limits limits;
    final Destination destination;
    final Coverage coverage;

    /** What drift would report. */
    final Set<String> unread = new TreeSet<>();

    final Probes probes;
    final Causes rejections = new Causes();

    /** Values that a lenient column changed. */
    final Causes changes = new Causes();

    final Map<EditSubject, Misfits> misfits = new HashMap<>();
    final Specimens specimens = new Specimens();

    /** The paths of the root elements that the contract does not read. */
    final Set<String> otherRoots = new TreeSet<>();

    /** In accepted documents: by table, and by table and column. */
    final long[] rows;

    final long[][] filled;
    long documents;
    long accepted;

    /** Documents within the limits that were too large to trace value by value. */
    long untraced;

    private final SeenKeys keys = new SeenKeys();

    /** Documents waiting to be checked by the destination, which takes them in batches. */
    private final List<Sample> waiting = new ArrayList<>();

    private final List<RowSet> verdicts = new ArrayList<>();
    private long waitingBytes;

    Survey(Contract contract, Limits limits, Destination destination) {
        this.destination = destination;
        this.contract = contract;
        this.limits = limits;
        this.coverage = new Coverage(contract.ignored());
        this.probes = new Probes(contract);
        List<Table> tables = contract.layout().tables();
        this.rows = new long[tables.size()];
        this.filled =
                tables.stream().map(table -> new long[table.columns().size()]).toArray(long[][]::new);
    }

    void add(Examiner.Examined examined) {
        examined.verdict().unread().stream().filter(path -> !path.isIgnored()).forEach(path -> unread.add(path.path()));
        waiting.add(examined.sample());
        verdicts.add(unlessRepeated(examined.verdict()));
        waitingBytes += examined.sample().size() + examined.verdict().heapBytes();
        if (waiting.size() == BATCH || waitingBytes >= BATCH_BYTES) {
            settle();
        }
        untraced += examined.isTooCostly() ? 1 : 0;
        Examiner.Traced traced = examined.traced();
        try {
            if (traced != null) {
                probes.add(traced.tree(), traced.trace(), coverage.add(traced.tree(), traced.reads()));
            }
        } catch (PastLimit past) {
            untraced++;
        }
    }

    /** Checks and counts the waiting documents. Call it after adding the last document. */
    void settle() {
        Iterator<Sample> samples = waiting.iterator();
        for (RowSet verdict : verdicts.isEmpty() ? verdicts : destination.admit(contract, verdicts)) {
            documents++;
            if (verdict instanceof RowSet.Accepted rowSet) {
                accept(samples.next(), rowSet);
            } else {
                reject(samples.next(), verdict);
            }
        }
        waiting.clear();
        verdicts.clear();
        waitingBytes = 0;
    }

    /** As in a load, the first of two documents with one key wins. */
    private RowSet unlessRepeated(RowSet verdict) {
        Finding repeated = verdict instanceof RowSet.Accepted rowSet ? keys.claim(rowSet.key()) : null;
        return repeated == null ? verdict : new RowSet.Rejected(verdict.key(), List.of(repeated));
    }

    private void accept(Sample sample, RowSet.Accepted rowSet) {
        if (++accepted <= Specimens.MOST_ALIKE) {
            specimens.offer(sample, rowSet, false);
        }
        rowSet.findings().forEach(finding -> changes.add(finding, sample.name(), documents));
        for (int table = 0; table < rows.length; table++) {
            for (Row row : rowSet.tables().get(table)) {
                rows[table]++;
                for (int column = 0; column < row.size(); column++) {
                    filled[table][column] += row.get(column) == null ? 0 : 1;
                }
            }
        }
    }

    private void reject(Sample sample, RowSet verdict) {
        boolean wanted = false;
        boolean novel = false;
        for (Finding finding : verdict.findings()) {
            Causes.Cause cause = rejections.add(finding, sample.name(), documents);
            EditSubject subject = cause.key.subject();
            wanted |= cause.occurrences.documents <= Specimens.MOST_ALIKE;
            novel |= cause.occurrences.documents == 1;
            if (subject.kind().equals(EditSubject.VALUE) && hasMapping(subject)) {
                novel |= misfits.computeIfAbsent(subject, unused -> new Misfits())
                        .add(finding, mapping(subject));
            } else if (finding.code().equals(FindingCode.WRONG_ROOT)
                    && finding.path() != null
                    && otherRoots.size() < MOST_ROOTS) {
                novel |= otherRoots.add(finding.path());
            }
        }
        if (wanted || novel) {
            specimens.offer(sample, verdict, novel);
        }
    }

    /** False for a column that is inherited from the parent table. */
    private boolean hasMapping(EditSubject subject) {
        TableMapping table = contract.mapping(String.valueOf(subject.table()));
        return table.table().indexOf(String.valueOf(subject.column())) >= table.inherited();
    }

    /** The column of a subject, from the first template that reads it from the document. */
    ColumnMapping mapping(EditSubject subject) {
        return contract.tables().get(contract.layout().indexOf(String.valueOf(subject.table()))).templates().stream()
                .flatMap(template -> template.columns().stream())
                .filter(column -> column.column().name().equals(subject.column()))
                .min(Comparator.comparing(column -> column.source() instanceof ValueSource.Constant))
                .orElseThrow();
    }
}
