package dev.xshred.engine;

import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractReads;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.plan.Plan;
import dev.xshred.engine.rows.Projection;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One contract or several, compiled. Thread-safe. */
public final class Shredder {
    /**
     * @param ownReader null if the contract needs no stylesheet or special decoding, and so uses the common reader
     * @param keyPrefix see {@link RowSet#key}
     */
    private record Member(
            Contract contract,
            Plan plan,
            UnaryOperator<Xml> preparation,
            @Nullable TreeReader ownReader,
            Projection widening,
            String keyPrefix) {}

    private record Taken(Member by, Node tree) {}

    private final List<Member> members;

    /** Keeps everything that any of the contracts reads, so that a document is parsed only once. */
    private final TreeReader reader;

    private final boolean decodeAlike;
    private final int documentBytes;

    public Shredder(ContractSet contracts, Limits limits) {
        this.decodeAlike =
                contracts.members().stream().map(Contract::decoding).distinct().count() == 1;
        this.documentBytes = limits.documentBytes();
        this.members = contracts.members().stream()
                .map(contract -> member(contract, contracts.layout(), limits))
                .toList();
        this.reader = reader(
                contracts.members().stream().filter(Contract::readsAsGiven).toList(), limits);
    }

    private static Member member(Contract contract, Layout all, Limits limits) {
        String root = contract.layout().root().name();
        return new Member(
                contract,
                new Plan(contract, contract.sourceColumns(), limits),
                contract.preparation(limits),
                contract.readsAsGiven() ? null : reader(List.of(contract), limits),
                new Projection(contract.layout(), all),
                root.equals(all.root().name()) ? "" : root + ":");
    }

    private static TreeReader reader(List<Contract> contracts, Limits limits) {
        return new TreeReader(
                ContractReads.of(contracts).document(), limits, Contract.ignoredBy(contracts), Decoding.STANDARD);
    }

    /** Never throws for a bad document: it is rejected. */
    public RowSet shred(Document document) {
        try {
            Taken taken = take(document);
            RowSet rows = taken.by().plan().run(document, taken.tree());
            return members.size() == 1 ? rows : widened(rows, taken.by());
        } catch (UnreadableXml fault) {
            return new RowSet.Rejected(null, List.of(fault.finding()));
        }
    }

    /** The {@link RowSet#key} that {@link #shred} gives, without the work of the child tables. */
    public Optional<String> keyOf(Document document) {
        try {
            Taken taken = take(document);
            return Optional.ofNullable(taken.by().plan().key(document, taken.tree()))
                    .map(taken.by().keyPrefix()::concat);
        } catch (UnreadableXml fault) {
            return Optional.empty();
        }
    }

    /** The contract that takes a document. Empty if none does, or the document cannot be read. */
    public Optional<Contract> takerOf(Document document) {
        try {
            return Optional.of(take(document).by().contract());
        } catch (UnreadableXml fault) {
            return Optional.empty();
        }
    }

    private Taken take(Document document) {
        Xml xml = document.xml();
        if (xml == null) {
            throw new UnreadableXml(FindingCode.NO_DOCUMENT, "the source's XML is null");
        }
        Node common = null;
        boolean rootIsKnown = false;
        UnreadableXml unreadable = null;
        for (Member member : members) {
            TreeReader own = member.ownReader();
            Node tree;
            try {
                common = own == null && common == null ? reader.read(xml) : common;
                tree = own == null
                        ? Objects.requireNonNull(common)
                        : own.read(member.preparation().apply(xml), Math.min(xml.unpackedLength(), documentBytes));
            } catch (UnreadableXml fault) {
                // Try the next contract, which may specify the encoding or the entities that this document needs.
                if (decodeAlike || !fault.finding().code().equals(FindingCode.MALFORMED)) {
                    throw fault;
                }
                unreadable = fault;
                continue;
            }
            // With a single contract, skip matching: its plan gives a more specific error for a wrong document.
            Plan.Match match =
                    members.size() == 1 ? Plan.Match.TAKES : member.plan().match(document, tree);
            if (match == Plan.Match.TAKES) {
                return new Taken(member, tree);
            }
            rootIsKnown |= match == Plan.Match.DECLINES;
        }
        if (unreadable != null && !rootIsKnown) {
            throw unreadable;
        }
        throw rootIsKnown
                ? new UnreadableXml(FindingCode.NO_CONTRACT, "no contract for its root has a \"when\" that holds")
                : new UnreadableXml(
                        FindingCode.WRONG_ROOT,
                        "the contracts read " + roots() + ", and the document has another root");
    }

    private String roots() {
        return members.stream()
                .map(member -> member.contract().root().text())
                .distinct()
                .collect(Collectors.joining(" and "));
    }

    private static RowSet widened(RowSet rows, Member member) {
        if (rows instanceof RowSet.Accepted accepted) {
            return new RowSet.Accepted(
                    member.keyPrefix() + accepted.key(),
                    member.widening().apply(accepted.tables()),
                    accepted.findings(),
                    accepted.skipped(),
                    accepted.unread());
        }
        return new RowSet.Rejected(
                rows.key() == null ? null : member.keyPrefix() + rows.key(), rows.findings(), rows.unread());
    }
}
