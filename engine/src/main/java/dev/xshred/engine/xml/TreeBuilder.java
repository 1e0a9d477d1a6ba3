package dev.xshred.engine.xml;

import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import java.util.Objects;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/** Builds the tree of one document in a single pass. */
final class TreeBuilder {
    /**
     * Beyond this many nodes, short attribute values go into a {@link TextStore}, which is far smaller than a String
     * each.
     */
    private static final int SMALL_TREE = 100_000;

    private final Events in;
    private final Allowance allowance;
    private final Tree tree;
    private final TextStore text;
    private final TextStore attributeValues;
    private final RecordedMarkup.Recorder recorder;

    /** The document order of the last element that a path may select, rather than only pass through. */
    private int lastWanted;

    /**
     * Like {@link #lastWanted}, but for unread paths: an element reached only by {@code //} counts if one of its
     * attributes is read.
     */
    private int lastRead;

    /** Null if unread paths are not tracked. */
    private final @Nullable DocumentPath top;

    private final UnreadNotes unread = new UnreadNotes();

    /** A kept element whose end tag is still to come. */
    private static final class Open {
        final @Nullable Open above;
        final Node node;
        final KeepState state;
        final boolean keepsText;
        final boolean keepsMarkup;
        final boolean needsOnlyTags;
        int children;

        /** How many unread paths were noted before it. */
        int unreadBefore;

        /** Null until something in it is unread. */
        @Nullable
        DocumentPath path;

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
            needsOnlyTags = !keepsText && !keepsMarkup && !state.textNodes;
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

    TreeBuilder(Events in, Allowance allowance, @Nullable DocumentPath top) {
        this.top = top;
        this.in = in;
        this.allowance = allowance;
        this.tree = new Tree(allowance);
        this.text = new TextStore(allowance);
        this.attributeValues = new TextStore(allowance);
        this.recorder = new RecordedMarkup.Recorder(allowance);
    }

    Node build(KeepState state) throws XMLStreamException {
        Node document = tree.document;
        document.characters = state.text ? text : "";
        Open open = new Open(null, document, state);
        for (int event = in.next(true); event != END_DOCUMENT; event = in.next(open.needsOnlyTags)) {
            if (event == CHARACTERS) {
                characters(open);
                continue;
            }
            open.runningText = null;
            if (event == START_ELEMENT) {
                open = start(open);
            } else if (event == END_ELEMENT) {
                open = end(open);
            } else if (open.keepsMarkup) {
                recorder.write(event, in);
            }
        }
        document.end = text.length();
        tree.unread = unread.paths();
        document.renewAllowance();
        return document;
    }

    private Open start(Open above) throws XMLStreamException {
        String name = in.localName();
        KeepState state = above.state.child(name);
        // The root is always kept, so that a rejection can name it.
        if (state.isUnreached() && above.above != null) {
            noteUnread(above, name);
            pass(above);
            return above;
        }
        Node element = node(Node.Kind.ELEMENT, name, in.namespace(), in.prefix(), above.node);
        above.append(element);
        int unreadBefore = unread.size();
        attributes(element, state, above);
        lastWanted = state.sought == null ? element.order() : lastWanted;
        lastRead = !state.isOnTheWay || element.firstAttribute != null ? element.order() : lastRead;
        boolean standsAlone = !above.keepsText && !above.keepsMarkup && !state.markup && !state.textNodes;
        if (standsAlone && (state.text ? in.takePlainText(element) : !state.isOnTheWay && in.skipIfEmpty())) {
            return above;
        }
        if (standsAlone && (state.isUnreached() || (state.sought != null && in.skipUnlessItHolds(state.sought)))) {
            if (state.isUnreached()) {
                in.skipElement();
            }
            unread.backTo(unreadBefore);
            noteUnread(above, name);
            return above;
        }
        Open open = new Open(above, element, state);
        open.unreadBefore = unreadBefore;
        element.characters = open.keepsText ? text : "";
        element.start = text.length();
        if (open.keepsMarkup) {
            recorder.write(START_ELEMENT, in);
        }
        if (state.markup || (state.leadsToMarkup && in.declarations() > 0)) {
            open.markup = new RecordedMarkup(in, recorder, allowance);
            open.markup.begin();
            tree.setMarkup(element, open.markup);
        }
        return open;
    }

    /** An element inside a text or markup that is read counts as read. */
    private void noteUnread(Open above, String name) {
        if (top != null && !above.keepsText && !above.keepsMarkup) {
            unread.note(pathOf(above).element(name));
        }
    }

    private DocumentPath pathOf(Open open) {
        if (open.path == null) {
            open.path = open.above == null
                    ? Objects.requireNonNull(top)
                    : pathOf(open.above).element(open.node.localName());
        }
        return open.path;
    }

    private void attributes(Node element, KeepState state, Open above) {
        boolean mayBeQualified = in.mayHaveQualifiedAttribute();
        boolean notes = top != null && !above.keepsMarkup && !state.markup;
        DocumentPath path = null;
        Node last = null;
        for (int i = 0, count = in.attributes(); i < count; i++) {
            Name name = in.attributeName(i);
            boolean isOfXsd =
                    mayBeQualified && XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI.equals(in.attributeNamespace(i));
            if (isOfXsd && name.text().equals("nil")) {
                String nil = in.attributeValue(i).strip();
                element.nil = nil.equalsIgnoreCase("true") || nil.equals("1");
            }
            if (!state.attributes.has(name)) {
                if (notes && (!isOfXsd || name.text().equals("type"))) {
                    path = path != null ? path : pathOf(above).element(element.localName());
                    unread.note(path.attribute(name.text()));
                }
            } else {
                Node attribute = node(
                        Node.Kind.ATTRIBUTE, name.text(), in.attributeNamespace(i), in.attributePrefix(i), element);
                if (!in.lendAttributeValue(i, attribute)) {
                    setValue(attribute, in.attributeValue(i));
                }
                attribute.nameHash = name.hash();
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
        if (lastRead < open.node.order()) {
            unread.backTo(open.unreadBefore);
            noteUnread(Objects.requireNonNull(open.above), open.node.localName());
        }
        if (lastWanted < open.node.order()) {
            // Drop only the children. The element still counts for the positions of its siblings, as in line[2].
            open.node.firstChild = null;
            open.node.wide = false;
        }
        if (open.keepsMarkup) {
            recorder.write(END_ELEMENT, in);
        }
        if (open.markup != null) {
            open.markup.finish();
        }
        return Objects.requireNonNull(open.above);
    }

    private void characters(Open open) {
        if (open.keepsMarkup) {
            recorder.write(CHARACTERS, in);
        }
        if (open.state.textNodes && open.runningText == null && !in.isEmptyText()) {
            open.runningText = node(Node.Kind.TEXT, "", "", "", open.node);
            open.runningText.characters = text;
            open.runningText.start = text.length();
            open.append(open.runningText);
        }
        if (open.keepsText || open.runningText != null) {
            in.appendText(text);
        }
        if (open.runningText != null) {
            open.runningText.end = text.length();
        }
    }

    /** Reads through a subtree that gets no nodes, though an element above may want its text or markup. */
    private void pass(Open above) throws XMLStreamException {
        if (!above.keepsText && !above.keepsMarkup) {
            in.skipElement();
            return;
        }
        int depth = 0;
        for (int event = START_ELEMENT; ; event = in.next(false)) {
            if (above.keepsMarkup) {
                recorder.write(event, in);
            }
            if (event == START_ELEMENT) {
                depth++;
            } else if (event == END_ELEMENT && --depth == 0) {
                return;
            } else if (above.keepsText && event == CHARACTERS) {
                in.appendText(text);
            }
        }
    }

    private Node node(Node.Kind kind, String name, String namespace, String prefix, Node parent) {
        allowance.keep(Node.BYTES);
        return new Node(tree, kind, name, namespace, prefix, parent, tree.size++);
    }
}
