package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.value.Texts;
import java.util.Optional;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** Reads the wanted part of a document into a tree, and checks all of it. Thread-safe. */
public final class TreeReader {

    private final KeepState state;
    private final Limits limits;
    private final Decoding decoding;
    private final SafeParser parser;
    private final @Nullable DocumentPath top;

    /** @param document must not change afterwards */
    public TreeReader(ReadPlace document, Limits limits) {
        this(document, limits, null, Decoding.STANDARD);
    }

    /** @param ignored unless it is null, each tree has its {@linkplain Node#unread unread paths} */
    public TreeReader(ReadPlace document, Limits limits, @Nullable IgnoredPaths ignored, Decoding decoding) {
        this.decoding = decoding;
        this.top = ignored == null ? null : DocumentPath.top(ignored);
        this.state = KeepState.of(document);
        this.limits = limits;
        this.parser = new SafeParser(limits);
    }

    /** Gives the document node, or throws {@link UnreadableXml}. */
    public Node read(Xml xml) {
        return read(xml, xml.length());
    }

    /** @param givenLength of the document as its source gave it, which determines its {@link Allowance} */
    public Node read(Xml given, int givenLength) {
        if (given.isLargerThan(limits.documentBytes())) {
            throw new UnreadableXml(
                    FindingCode.LIMIT, "the document is larger than the limit of " + limits.documentBytes() + " bytes");
        }
        Xml xml = decoding.apply(given, limits);
        int length = givenLength + Math.max(0, xml.length() - given.length());
        if (isBlank(xml)) {
            throw new UnreadableXml(FindingCode.NO_DOCUMENT, "the document is blank");
        }
        Node scanned = scan(xml, length);
        return scanned != null ? scanned : parse(xml, length);
    }

    /** Returns null if the fast scanner gives up. Only Woodstox ever reports a document as malformed. */
    @Nullable
    Node scan(Xml xml, int length) {
        Allowance allowance = new Allowance(limits, length);
        try {
            // The scanner works on a copy of a text.
            allowance.borrow(xml instanceof Xml.Text ? xml.length() : 0);
            return of(xml, new TreeBuilder(new ScannedEvents(xml, limits.depth()), allowance, top).build(state));
        } catch (PastLimit past) {
            throw new UnreadableXml(past.finding());
        } catch (Doubt | ArrayIndexOutOfBoundsException | XMLStreamException doubt) {
            return null;
        }
    }

    Node parse(Xml xml, int length) {
        Allowance allowance = new Allowance(limits, length);
        XMLStreamReader2 reader = null;
        try {

            reader = parser.open(xml, allowance);
            Node document =
                    new TreeBuilder(new ParsedEvents(reader, parser, limits, allowance), allowance, top).build(state);
            parser.close(reader, xml);
            return of(xml, document);
        } catch (PastLimit past) {
            throw new UnreadableXml(past.finding());
        } catch (XMLStreamException fault) {
            Optional<Xml> retry = FifthEdition.retry(xml, fault, limits);
            if (retry.isPresent()) {
                return parse(retry.get(), length);
            }
            throw parser.explain(
                    fault, reader == null ? null : reader.getLocationInfo().getCurrentLocation(), xml);
        }
    }

    private static Node of(Xml xml, Node document) {
        document.tree.parsed = xml;
        return document;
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
