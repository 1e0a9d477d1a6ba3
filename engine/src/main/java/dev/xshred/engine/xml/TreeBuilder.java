package dev.xshred.engine.xml;

import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.DTD;
import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.SPACE;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.FindingCode;
import java.util.Objects;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** One pass over one document. */
final class TreeBuilder {
    /** Rows are counted only once the tree stands, so its size needs a bound of its own. */
    private static final long NODES_PER_ROW = 15;

    private final XMLStreamReader2 in;
    private final SafeParser parser;
    private final Limits limits;
    private final long mostNodes;
    private final StringBuilder text = new StringBuilder();
    private final RecordedMarkup.Recorder recorder = new RecordedMarkup.Recorder();
    private int nodes;
    private boolean hasDoctype;
    private long defaultedCharacters;

    /** A kept element whose end tag is still to come. */
    private static final class Open {
        final @Nullable Open above;
        final Node node;
        final KeepState state;
        final boolean keepsText;
        final boolean keepsMarkup;

        @Nullable
        Node lastChild;

        /** The text node that more characters would continue. */
        @Nullable
        Node runningText;

        Open(@Nullable Open above, Node node, KeepState state) {
            this.above = above;
            this.node = node;
            this.state = state;
            keepsText = state.text || (above != null && above.keepsText);
            keepsMarkup = above != null && (state.markup || above.keepsMarkup);
        }

        void append(Node child) {
            if (lastChild == null) {
                node.firstChild = child;
            } else {
                lastChild.next = child;
            }
            lastChild = child;
            node.childCount++;
        }
    }

    TreeBuilder(XMLStreamReader2 in, SafeParser parser, Limits limits) {
        this.in = in;
        this.parser = parser;
        this.limits = limits;
        this.mostNodes = NODES_PER_ROW * Math.max(limits.rows(), Limits.DEFAULT.rows());
    }

    Node build(KeepState state) throws XMLStreamException {
        Node document = node(Node.Kind.DOCUMENT, "", "", "", null);
        document.characters = text;
        Open open = new Open(null, document, state);
        for (int event = in.next(); event != END_DOCUMENT; event = in.next()) {
            if (isText(event)) {
                characters(open);
                continue;
            }
            open.runningText = null;
            if (event == START_ELEMENT) {
                open = start(open);
            } else if (event == END_ELEMENT) {
                open = end(open);
            } else if (event == DTD) {
                hasDoctype = true;
                parser.afterDoctype(in);
            } else if (open.keepsMarkup) {
                recorder.write(in);
            }
        }
        document.end = text.length();
        return document;
    }

    private Open start(Open above) throws XMLStreamException {
        countDefaults();
        KeepState state = above.state.child(in.getLocalName());
        // The root is always kept, so that a rejection can name it.
        if (state.isUnreached() && above.above != null) {
            pass(above);
            return above;
        }
        Node element = node(Node.Kind.ELEMENT, in.getLocalName(), in.getNamespaceURI(), in.getPrefix(), above.node);
        element.characters = text;
        element.start = text.length();
        above.append(element);
        attributes(element, state);
        Open open = new Open(above, element, state);
        if (open.keepsMarkup) {
            recorder.write(in);
        }
        if (state.markup || in.getNamespaceCount() > 0) {
            element.markup = new RecordedMarkup(in, recorder);
            element.markup.begin();
        }
        return open;
    }

    private void attributes(Node element, KeepState state) {
        Node last = null;
        for (int i = 0, count = in.getAttributeCount(); i < count; i++) {
            String name = in.getAttributeLocalName(i);
            if (name.equals("nil") && XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(in.getAttributeNamespace(i))) {
                String nil = in.getAttributeValue(i).strip();
                element.nil = nil.equalsIgnoreCase("true") || nil.equals("1");
            }
            int nameHash = Node.hashInAnyCase(name);
            if (state.keepsAttribute(nameHash)) {
                Node attribute =
                        node(Node.Kind.ATTRIBUTE, name, in.getAttributeNamespace(i), in.getAttributePrefix(i), element);
                attribute.characters = in.getAttributeValue(i);
                attribute.nameHash = nameHash;
                if (last == null) {
                    element.firstAttribute = attribute;
                } else {
                    last.next = attribute;
                }
                last = attribute;
            }
        }
        if (last != null) {
            element.indexAttributes(last.order() - element.order());
        }
    }

    private Open end(Open open) {
        open.node.end = text.length();
        if (open.keepsMarkup) {
            recorder.write(in);
        }
        if (open.node.markup != null) {
            open.node.markup.finish();
        }
        return Objects.requireNonNull(open.above);
    }

    private void characters(Open open) {
        if (open.keepsMarkup) {
            recorder.write(in);
        }
        if (open.state.textNodes && open.runningText == null && in.getTextLength() > 0) {
            open.runningText = node(Node.Kind.TEXT, "", "", "", open.node);
            open.runningText.characters = text;
            open.runningText.start = text.length();
            open.append(open.runningText);
        }
        if (open.keepsText || open.runningText != null) {
            appendText();
        }
        if (open.runningText != null) {
            open.runningText.end = text.length();
        }
    }

    /** Reads through a subtree that gets no nodes, though an element above may want its text or markup. */
    private void pass(Open above) throws XMLStreamException {
        int depth = 0;
        for (int event = START_ELEMENT; ; event = in.next()) {
            if (above.keepsMarkup) {
                recorder.write(in);
            }
            if (event == START_ELEMENT) {
                if (depth++ > 0) {
                    countDefaults();
                }
            } else if (event == END_ELEMENT) {
                if (--depth == 0) {
                    return;
                }
            } else if (above.keepsText && isText(event)) {
                appendText();
            }
        }
    }

    private void appendText() {
        text.append(in.getTextCharacters(), in.getTextStart(), in.getTextLength());
    }

    /** A long default on many elements inflates a document just as entities do. */
    private void countDefaults() {
        for (int i = 0; hasDoctype && i < in.getAttributeCount(); i++) {
            if (!in.isAttributeSpecified(i)) {
                defaultedCharacters += in.getAttributeValue(i).length() + 1L;
            }
            if (defaultedCharacters > limits.documentBytes()) {
                throw new UnreadableXml(FindingCode.LIMIT, parser.expansionLimit());
            }
        }
    }

    private Node node(
            Node.Kind kind, String name, @Nullable String namespace, @Nullable String prefix, @Nullable Node parent) {
        if (nodes > mostNodes) {
            throw new UnreadableXml(
                    FindingCode.LIMIT,
                    "the contract reaches more than " + mostNodes
                            + " elements and attributes, too many for the limit of " + limits.rows() + " rows");
        }
        return new Node(kind, name, namespace == null ? "" : namespace, prefix == null ? "" : prefix, parent, nodes++);
    }

    private static boolean isText(int event) {
        return event == CHARACTERS || event == CDATA || event == SPACE;
    }
}
