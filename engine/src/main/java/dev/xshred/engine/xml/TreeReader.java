package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.value.Texts;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;

/** Reads the wanted part of a document into a tree, and checks all of it. Thread-safe. */
public final class TreeReader {
    /** A smaller document has too little unread in it to repay a second pass over what is read. */
    private static final int SMALLEST_TO_PRUNE = 16 * 1024;

    private final KeepState state;
    private final Limits limits;
    private final SafeParser parser;

    /** @param document must not change afterwards */
    public TreeReader(ReadPlace document, Limits limits) {
        this.state = KeepState.of(document);
        this.limits = limits;
        this.parser = new SafeParser(limits);
    }

    /** Gives the document node, or throws {@link UnreadableXml}. */
    public Node read(Xml xml) {
        return read(xml, xml.length());
    }

    /** @param length of the document as its source gave it, from which its {@link Allowance} follows */
    public Node read(Xml xml, int length) {
        if (xml.isLargerThan(limits.documentBytes())) {
            throw new UnreadableXml(
                    FindingCode.LIMIT, "the document is larger than the limit of " + limits.documentBytes() + " bytes");
        }
        if (isBlank(xml)) {
            throw new UnreadableXml(FindingCode.NO_DOCUMENT, "the document is blank");
        }
        return xml.length() < SMALLEST_TO_PRUNE ? parse(xml, length, 0) : pruneAndParse(xml, length);
    }

    Node pruneAndParse(Xml xml, int length) {
        Xml pruned = Pruner.prune(xml, state, limits.depth());
        if (pruned == null) {
            return parse(xml, length, 0);
        }
        try {
            return parse(pruned, length, 2L * pruned.length());
        } catch (UnreadableXml fault) {
            if (fault.finding().code().equals(FindingCode.LIMIT)) {
                throw fault;
            }
            // Only the whole document gives the fault's true line and column.
            return parse(xml, length, 2L * pruned.length());
        }
    }

    /** @param copyBytes the heap that a copy of the document holds meanwhile */
    Node parse(Xml xml, int length, long copyBytes) {
        Allowance allowance = new Allowance(limits, length);
        XMLStreamReader2 reader = null;
        try {
            allowance.borrow(copyBytes);
            reader = parser.open(xml, allowance);
            Node document = new TreeBuilder(reader, parser, limits, allowance).build(state);
            parser.close(reader, xml);
            return document;
        } catch (PastLimit past) {
            throw new UnreadableXml(past.finding());
        } catch (XMLStreamException fault) {
            throw parser.explain(
                    fault, reader == null ? null : reader.getLocationInfo().getCurrentLocation(), xml);
        }
    }

    private static boolean isBlank(Xml xml) {
        if (xml instanceof Xml.Text text) {
            return Texts.isBlank(text.text());
        }
        for (byte b : ((Xml.Bytes) xml).bytes()) {
            if (!Character.isWhitespace(b)) {
                return false;
            }
        }
        return true;
    }
}
