package dev.xshred.authoring.check;

import dev.xshred.authoring.Sample;
import dev.xshred.authoring.SeenKeys;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.path.PathReads;
import dev.xshred.engine.plan.Plan;
import dev.xshred.engine.plan.Trace;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Runs documents through a contract, one at a time, and keeps the counts that a report needs. */
final class Survey {
    private static final int MOST_ROOTS = 10;
    private static final int HEAP_PER_ROW_OF_THE_LIMIT = 3_000;

    final Contract contract;
    final Limits limits;
    final Coverage coverage = new Coverage();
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

    /** Documents within the limits that were too costly to follow value by value. */
    long untraced;

    private final SeenKeys keys = new SeenKeys();
    private final Shredder shredder;
    private final UnaryOperator<Xml> preparation;
    private final TreeReader wholeTrees;
    private final Plan plan;

    Survey(Contract contract, Limits limits) {
        this.contract = contract;
        this.limits = limits;
        this.probes = new Probes(contract);
        this.shredder = new Shredder(contract, limits);
        this.preparation = contract.preparation(limits);
        PathReads demand = ContractReads.of(contract.members());
        // The whole tree has more nodes than the contract reaches. More rows raise its limit on memory, to what fits.
        long roomyRows = Runtime.getRuntime().maxMemory() / HEAP_PER_ROW_OF_THE_LIMIT;
        int rowsOfWholeTrees = (int) Math.min(Integer.MAX_VALUE, Math.max(limits.rows(), roomyRows));
        this.wholeTrees = new TreeReader(
                demand.document().withEverything(),
                new Limits(limits.documentBytes(), limits.depth(), rowsOfWholeTrees, limits.entityExpansions()));
        this.plan = new Plan(contract, demand.sourceColumns(), limits);
        List<Table> tables = contract.layout().tables();
        this.rows = new long[tables.size()];
        this.filled =
                tables.stream().map(table -> new long[table.columns().size()]).toArray(long[][]::new);
    }

    void add(Sample sample) {
        documents++;
        RowSet verdict = unlessRepeated(sample.shred(shredder::shred));
        if (verdict instanceof RowSet.Accepted rowSet) {
            accept(sample, rowSet);
        } else {
            reject(sample, verdict);
        }
        Xml xml = sample.document().xml();
        if (xml != null
                && sample.refusal() == null
                && verdict.findings().stream().map(Finding::code).noneMatch(FindingCode.LIMIT::equals)) {
            trace(sample.document(), xml);
        }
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
            if (subject.kind().equals(EditSubject.VALUE)) {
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

    private void trace(Document document, Xml xml) {
        Node tree;
        try {
            tree = wholeTrees.read(preparation.apply(xml));
        } catch (UnreadableXml fault) {
            // The verdict has said so, unless only the whole tree is past a limit.
            untraced += fault.finding().code().equals(FindingCode.LIMIT) ? 1 : 0;
            return;
        }
        Trace trace = new Trace();
        if (plan.run(document, tree, trace).findings().stream()
                .map(Finding::code)
                .anyMatch(FindingCode.LIMIT::equals)) {
            untraced++;
            return;
        }
        try {
            probes.add(tree, trace, coverage.add(tree, trace.kept().isEmpty() ? null : new NodesRead(trace)));
        } catch (PastLimit past) {
            untraced++;
        }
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
