package dev.xshred.authoring.check;

import dev.xshred.authoring.Sample;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.path.PathReads;
import dev.xshred.engine.plan.Plan;
import dev.xshred.engine.plan.Trace;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Shreds one document under a contract, and traces which of its values were read. Thread-safe. */
final class Examiner {
    private static final int HEAP_PER_ROW_OF_THE_LIMIT = 3_000;

    /** @param reads null if no row could be made */
    record Traced(Node tree, Trace trace, @Nullable NodesRead reads) {}

    /**
     * @param traced null if the document cannot be read, or is too costly
     * @param isTooCostly whether the document is within the limits, but too large to trace value by value
     */
    record Examined(Sample sample, RowSet verdict, @Nullable Traced traced, boolean isTooCostly) {
        long heapBytes() {
            return verdict.heapBytes()
                    + (traced == null ? 0 : traced.tree().allowance().keptBytes());
        }
    }

    private final Contract contract;
    private final Limits limits;
    private final Limits ofWholeTrees;
    private final Shredder shredder;
    private final UnaryOperator<RowSet> fitting;
    private final UnaryOperator<Xml> preparation;
    private final TreeReader wholeTrees;
    private final Plan plan;

    Examiner(Contract contract, Limits limits, Destination destination) {
        this.fitting = destination.fitting(contract).orElse(UnaryOperator.identity());
        this.contract = contract;
        this.limits = limits;
        this.shredder = new Shredder(contract, limits);
        this.preparation = contract.preparation(limits);
        PathReads demand = ContractReads.of(contract.members());
        // Tracing builds the whole tree, which needs more memory than the part that the contract reads. The memory
        // limit derives from the row limit, so raise that as far as the heap allows.
        long roomyRows = Runtime.getRuntime().maxMemory() / HEAP_PER_ROW_OF_THE_LIMIT;
        int rows = (int) Math.min(Integer.MAX_VALUE, Math.max(limits.rows(), roomyRows));
        this.ofWholeTrees = new Limits(limits.documentBytes(), limits.depth(), rows, limits.entityExpansions());
        this.wholeTrees = new TreeReader(demand.document().withEverything(), ofWholeTrees);
        this.plan = new Plan(contract, demand.sourceColumns(), limits);
    }

    /** An upper bound on the heap needed for a document of this length. */
    long heapBytes(int length) {
        return contract.heapBytes(limits, length) + ofWholeTrees.heapBytes(length);
    }

    Examined examine(Sample sample) {
        RowSet verdict = fitting.apply(sample.shred(shredder::shred));
        Xml xml = sample.document().xml();
        if (xml == null || sample.refusal() != null || isPastLimit(verdict)) {
            return new Examined(sample, verdict, null, false);
        }
        try {
            Node tree = wholeTrees.read(preparation.apply(xml));
            Trace trace = new Trace();
            return isPastLimit(plan.run(sample.document(), tree, trace))
                    ? new Examined(sample, verdict, null, true)
                    : new Examined(
                            sample,
                            verdict,
                            new Traced(tree, trace, trace.kept().isEmpty() ? null : new NodesRead(trace)),
                            false);
        } catch (UnreadableXml fault) {
            // The verdict already reports this error, unless only the whole tree exceeds a limit.
            return new Examined(sample, verdict, null, fault.finding().code().equals(FindingCode.LIMIT));
        } catch (PastLimit past) {
            return new Examined(sample, verdict, null, true);
        }
    }

    private static boolean isPastLimit(RowSet rows) {
        return rows.findings().stream().map(Finding::code).anyMatch(FindingCode.LIMIT::equals);
    }
}
