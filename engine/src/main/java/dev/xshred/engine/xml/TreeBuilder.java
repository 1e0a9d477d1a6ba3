package dev.xshred.engine.xml;

import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.DTD;
import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.SPACE;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.cost.PastLimit;
import dev.xshred.engine.document.Limits;
import java.util.Objects;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import org.codehaus.stax2.XMLStreamReader2;
import org.jspecify.annotations.Nullable;

/** One pass over one document. */
final class TreeBuilder {
    /** In a larger tree, a short value of an attribute lies in a store, where it takes a fraction of the room. */
    private static final int SMALL_TREE = 100_000;

    private final XMLStreamReader2 in;
    private final SafeParser parser;
    private final Limits limits;
    private final Allowance allowance;
    private final Tree tree;
    private final TextStore text;
    private final TextStore attributeValues;
    private final RecordedMarkup.Recorder recorder;
    private boolean hasDoctype;
    private long defaultedCharacters;

    /** A kept element whose end tag is still to come. */
    private static final class Open {
        final @Nullable Open above;
        final Node node;
        final KeepState state;
        final boolean keepsText;
        final boolean keepsMarkup;
        int children;

        @Nullable
        RecordedMarkup markup;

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
            node.wide = ++children > SharedNodes.FEW;
        }
    }

    TreeBuilder(XMLStreamReader2 in, SafeParser parser, Limits limits, Allowance allowance) {
        this.in = in;
        this.parser = parser;
        this.limits = limits;
        this.allowance = allowance;
        this.tree = new Tree(allowance);
        this.text = new TextStore(allowance);
        this.attributeValues = new TextStore(allowance);
        this.recorder = new RecordedMarkup.Recorder(allowance);
    }

    Node build(KeepState state) throws XMLStreamException {
        Node document = tree.document;
        document.characters = text;
        Open open = new Open(null, document, state);
        for (int event = next(); event != END_DOCUMENT; event = next()) {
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
                parser.afterDoctype(in, allowance);
            } else if (open.keepsMarkup) {
                recorder.write(in);
            }
        }
        document.end = text.length();
        document.renewAllowance();
        return document;
    }

    private int next() throws XMLStreamException {
        try {
            return in.next();
        } catch (IndexOutOfBoundsException e) {
            // Woodstox reads past the end of an entity that stops in the middle of some markup, such as after "<?".
            throw new XMLStreamException("Unexpected end of an entity's text", e);
        }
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
            open.markup = new RecordedMarkup(in, recorder, allowance);
            open.markup.begin();
            tree.setMarkup(element, open.markup);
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
            int nameHash = NameHashes.of(name);
            if (state.keepsAttribute(nameHash)) {
                Node attribute =
                        node(Node.Kind.ATTRIBUTE, name, in.getAttributeNamespace(i), in.getAttributePrefix(i), element);
                setValue(attribute, in.getAttributeValue(i));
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

    private void setValue(Node attribute, String value) {
        if (tree.size <= SMALL_TREE || value.length() >= Footprint.LONG_TEXT) {
            allowance.keep(
                    value.length() < Footprint.LONG_TEXT ? Footprint.ofAnyText(value.length()) : Footprint.of(value));
            attribute.characters = value;
        } else {
            attribute.characters = attributeValues;
            attribute.start = attributeValues.length();
            attribute.end = attributeValues.append(value).length();
        }
    }

    private Open end(Open open) {
        open.node.end = text.length();
        if (open.keepsMarkup) {
            recorder.write(in);
        }
        if (open.markup != null) {
            open.markup.finish();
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
        for (int event = START_ELEMENT; ; event = next()) {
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
        if (!hasDoctype) {
            return;
        }
        // Declarations of namespaces can be defaults too, and the parser compares each with all the others.
        allowance.spend((long) in.getNamespaceCount() * in.getNamespaceCount() / 8);
        for (int i = 0; i < in.getAttributeCount(); i++) {
            if (!in.isAttributeSpecified(i)) {
                allowance.spend(4);
                defaultedCharacters += in.getAttributeValue(i).length() + 1L;
            }
            if (defaultedCharacters > limits.documentBytes()) {
                throw new PastLimit(parser.expansionLimit());
            }
        }
    }

    private Node node(
            Node.Kind kind, String name, @Nullable String namespace, @Nullable String prefix, @Nullable Node parent) {
        allowance.keep(Node.BYTES);
        return new Node(
                tree,
                kind,
                name,
                namespace == null ? "" : namespace,
                prefix == null ? "" : prefix,
                parent,
                tree.size++);
    }

    static boolean isText(int event) {
        return event == CHARACTERS || event == CDATA || event == SPACE;
    }
}
