package dev.xshred.engine;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.path.PathReads;
import dev.xshred.engine.plan.Plan;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import java.util.List;
import java.util.function.UnaryOperator;

/** A contract, compiled. Thread-safe. */
public final class Shredder {
    private final UnaryOperator<Xml> preparation;
    private final TreeReader reader;
    private final Plan plan;

    public Shredder(Contract contract, Limits limits) {
        PathReads reads = ContractReads.of(contract);
        this.preparation = contract.preparation(limits);
        this.reader = new TreeReader(reads.document(), limits);
        this.plan = new Plan(contract, reads.sourceColumns(), limits);
    }

    /** Never throws for a bad document: it is rejected. */
    public RowSet shred(Document document) {
        if (document.xml() == null) {
            return rejected(Finding.of(FindingCode.NO_DOCUMENT, "the source's XML is null"));
        }
        try {
            return plan.run(
                    document,
                    reader.read(
                            preparation.apply(document.xml()), document.xml().length()));
        } catch (UnreadableXml fault) {
            return rejected(fault.finding());
        }
    }

    private static RowSet rejected(Finding finding) {
        return new RowSet.Rejected(null, List.of(finding));
    }
}
