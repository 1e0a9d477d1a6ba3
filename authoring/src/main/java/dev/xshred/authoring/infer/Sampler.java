package dev.xshred.authoring.infer;

import dev.xshred.authoring.AuthoringException;
import dev.xshred.engine.value.Texts;
import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;

/**
 * Merges documents into one tree of shapes. Memory grows with the number of distinct paths, up to a bound, and not with
 * the number of documents.
 */
final class Sampler {
    private static final int MOST_PLACES = 30_000;
    private static final int MOST_ATTRIBUTES = 5_000;
    private static final QName SPACE = new QName(XMLConstants.XML_NS_URI, "space");

    private final Shape top;
    private final Namespaces namespaces;
    private long documents;
    private long elements;
    private int places;

    /** @param top stands for the document node, so its children are the roots */
    Sampler(Shape top, Namespaces namespaces) {
        this.top = top;
        this.namespaces = namespaces;
    }

    void add(Node root) {
        documents++;
        visit(root, place(top, root, ++elements), false);
        if (places > MOST_PLACES) {
            top.children.values().forEach(Sampler::closeProseIn);
            for (places = top.size(); places > MOST_PLACES / 2; places = top.size()) {
                mostVaried().makeOpaque();
            }
        }
    }

    /** Makes every element with mixed content below the given one opaque, so that it is stored as XML. */
    static void closeProseIn(Shape shape) {
        for (Shape child : shape.children.values()) {
            if (child.isProse()) {
                child.makeOpaque();
            }
            closeProseIn(child);
        }
    }

    /**
     * The element to make opaque when there are too many paths: one that nests in itself, or whose paths are spread
     * over many children.
     */
    private Shape mostVaried() {
        Shape shape = top;
        do {
            Shape largest = shape.children.values().stream()
                    .filter(child -> !child.children.isEmpty())
                    .max(Comparator.comparingInt(Shape::size))
                    .orElse(null);
            if (largest == null || largest.size() * 10 < shape.size()) {
                break;
            }
            shape = largest;
        } while (!shape.encloses(shape.name.getLocalPart()));
        if (shape.equals(top)) {
            throw new AuthoringException(
                    "the documents have too little in common for one contract. Give one kind at a time.");
        }
        return shape;
    }

    private Shape place(Shape parent, Node element, long parentNumber) {
        int known = parent.children.size();
        Shape shape = parent.child(name(element));
        places += parent.children.size() - known;
        shape.repeats |= shape.lastParent == parentNumber;
        shape.firstDocument = Math.min(shape.firstDocument, documents);
        shape.repeatsSince = shape.repeats ? Math.min(shape.repeatsSince, documents) : shape.repeatsSince;
        shape.lastParent = parentNumber;
        if (shape.lastDocument != documents) {
            shape.lastDocument = documents;
            namespaces.met(parent, shape, documents);
        }
        return shape;
    }

    private void visit(Node element, Shape shape, boolean spacePreservedAbove) {
        long number = ++elements;
        boolean preserved = attributes(element, shape, spacePreservedAbove);
        boolean hasElements = false;
        boolean hasText = false;
        List<Shape> children = new ArrayList<>();
        for (Node child = element.firstChild(); child != null; child = child.next()) {
            if (child.kind() == Node.Kind.TEXT) {
                hasText = hasText || !Texts.isBlank(child.text());
                continue;
            }
            hasElements = true;
            if (!shape.opaque) {
                Shape place = place(shape, child, number);
                children.add(place);
                visit(child, place, preserved);
            }
        }
        shape.nilWithContent |= element.isNil() && !Texts.isBlank(element.text());
        if (hasElements) {
            Interleaving.observe(shape, children);
            shape.branching++;
            shape.mixed += hasText ? 1 : 0;
        } else {
            shape.text.add(element.text(), preserved);
            shape.text.firstDocument = Math.min(shape.text.firstDocument, documents);
        }
    }

    /** Gives whether white space is to be preserved in the element. */
    private boolean attributes(Node element, Shape shape, boolean preservedAbove) {
        boolean preserved = preservedAbove;
        for (Node attribute = element.firstAttribute(); attribute != null; attribute = attribute.next()) {
            QName name = name(attribute);
            if (!shape.attributes.containsKey(name)) {
                if (shape.attributes.size() >= MOST_ATTRIBUTES) {
                    shape.makeOpaque();
                    continue;
                }
                places++;
            }
            Values values = shape.attribute(name);
            values.add(attribute.text(), false);
            values.firstDocument = Math.min(values.firstDocument, documents);
            preserved = name.equals(SPACE) ? attribute.text().equals("preserve") : preserved;
        }
        return preserved;
    }

    private static QName name(Node node) {
        String written = node.name();
        return new QName(node.namespace(), node.localName(), written.substring(0, Math.max(0, written.indexOf(':'))));
    }
}
