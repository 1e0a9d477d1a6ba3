package dev.xshred.authoring.infer;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;

/** The merged structure of all elements at one path, from the samples and the schema. */
final class Shape {
    static final QName NIL = new QName(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI, "nil");

    /**
     * Content counts as mixed if at least one in this many elements has text beside its children. Rarer text is treated
     * as stray.
     */
    private static final int PROSE_SHARE = 10;

    final QName name;
    final @Nullable XsdDeclaration declaration;
    final Set<String> localNames = new LinkedHashSet<>();
    final Set<String> namespaces = new LinkedHashSet<>();
    final Map<QName, Values> attributes = new LinkedHashMap<>();
    final Map<QName, Shape> children = new LinkedHashMap<>();

    /** Of the elements that have no child elements. */
    final Values text;

    /** How many elements had child elements, and how many of those had text beside them. */
    long branching;

    long mixed;

    boolean declaredMixed;
    boolean repeats;
    boolean nilWithContent;

    /** The schema allows elements here that it does not name. */
    boolean wildcard;

    /** Its content is kept as XML, and not looked into. */
    boolean opaque;

    /** The schema gives it the same name and type as one of its ancestors. */
    boolean redeclared;

    /** It has no content here: its elements are further rows of the recursive table that encloses it. */
    boolean loop;

    /** Its content holds loops. */
    boolean recursive;

    /** Some documents start at this element, without the root around it. */
    boolean alsoRoot;

    /** It stands at several places, and one table holds its elements from all of them. */
    boolean merged;

    /** The contract that is being extended has a column for its text. */
    boolean textIsRead;

    /** Its elements alternate with those of other names, so their order among each other means something. */
    boolean ordered;

    /** Each of its elements follows one of this name that labels it, as a value follows its key in a property list. */
    @Nullable
    QName label;

    /**
     * The name of the first, third, fifth… child, if the children alternated like that in every sample; otherwise null.
     */
    @Nullable
    QName alternating;

    /** The first document that had it, and the first that showed it to need a table. Earlier ones choose names first. */
    long firstDocument = Long.MAX_VALUE;

    long repeatsSince = Long.MAX_VALUE;

    /** The last parent element and the last document in which a sample had it. */
    long lastParent;

    long lastDocument;

    /** In a {@link #copy}: the places that it was copied from, and those of the copies that it has absorbed. */
    private final List<Shape> originals = new ArrayList<>();

    Shape(QName name, @Nullable XsdDeclaration declaration) {
        this.name = name;
        this.declaration = declaration;
        this.text = new Values(declaration == null ? null : declaration.text);
        this.declaredMixed = declaration != null && declaration.mixed;
        this.wildcard = declaration != null && declaration.wildcard;
    }

    /** The place of a child element, made on first use. */
    Shape child(QName childName) {
        return children.computeIfAbsent(childName, unused -> {
            XsdDeclaration.Child declared = declaration == null ? null : declaration.children.get(childName);
            Shape child = new Shape(childName, declared == null ? null : declared.content());
            child.repeats = declared != null && declared.repeats();
            child.text.schemaDefault = declared == null ? null : declared.whenEmpty();
            child.localNames.add(childName.getLocalPart());
            child.namespaces.add(childName.getNamespaceURI());
            return child;
        });
    }

    Values attribute(QName attributeName) {
        return attributes.computeIfAbsent(attributeName, unused -> {
            Values values = new Values(declaration == null ? null : declaration.attributes.get(attributeName));
            values.schemaDefault = declaration == null ? null : declaration.attributeDefaults.get(attributeName);
            return values;
        });
    }

    boolean hasTextBesideElements() {
        return mixed > 0 || declaredMixed;
    }

    boolean isProse() {
        return declaredMixed || (mixed > 0 && mixed * PROSE_SHARE >= branching);
    }

    long tableSince() {
        return repeatsSince == Long.MAX_VALUE ? firstDocument : repeatsSince;
    }

    boolean needsTable() {
        return repeats || recursive || alsoRoot;
    }

    void makeOpaque() {
        opaque = true;
        children.clear();
    }

    /** The number of paths in this subtree, attributes included. */
    int size() {
        int size = 1 + attributes.size();
        for (Shape child : children.values()) {
            size += child.size();
        }
        return size;
    }

    boolean encloses(String localName) {
        for (Shape child : children.values()) {
            if (child.name.getLocalPart().equals(localName) || child.encloses(localName)) {
                return true;
            }
        }
        return false;
    }

    /** A deep copy for {@link Folding} to modify. This shape must not have been folded. */
    Shape copy() {
        Shape copy = new Shape(name, declaration);
        copy.originals.add(this);
        copy.repeats = repeats;
        copy.opaque = opaque;
        copy.redeclared = redeclared;
        copy.alsoRoot = alsoRoot;
        copy.absorbOwn(this);
        children.forEach((key, child) -> copy.children.put(key, child.copy()));
        return copy;
    }

    /**
     * A copy with only the attributes and text: no children, and none of the flags that give order or namespace
     * columns.
     */
    Shape withoutContent() {
        Shape own = new Shape(name, null);
        own.absorbOwn(this);
        own.repeats = repeats;
        own.opaque = opaque;
        own.ordered = false;
        own.label = null;
        own.wildcard = false;
        own.namespaces.clear();
        return own;
    }

    /** Makes the original of each opaque copy in this subtree opaque too. Returns whether that removed any children. */
    boolean closeOriginals() {
        boolean changed = false;
        for (Shape original : opaque ? originals : List.<Shape>of()) {
            changed |= !original.children.isEmpty();
            original.makeOpaque();
        }
        for (Shape child : children.values()) {
            changed |= child.closeOriginals();
        }
        return changed;
    }

    /** Makes it describe the other's elements too. The other must not be used afterwards. */
    void absorb(Shape other) {
        originals.addAll(other.originals);
        absorbOwn(other);
        if (opaque || other.opaque) {
            makeOpaque();
            return;
        }
        for (Map.Entry<QName, Shape> child : other.children.entrySet()) {
            adopt(child.getKey(), child.getValue());
        }
    }

    private void absorbOwn(Shape other) {
        ordered |= other.ordered;
        label = label != null ? label : other.label;
        firstDocument = Math.min(firstDocument, other.firstDocument);
        repeatsSince = Math.min(repeatsSince, other.repeatsSince);
        localNames.addAll(other.localNames);
        namespaces.addAll(other.namespaces);
        text.absorb(other.text);
        branching += other.branching;
        mixed += other.mixed;
        declaredMixed |= other.declaredMixed;
        nilWithContent |= other.nilWithContent;
        wildcard |= other.wildcard;
        other.attributes.forEach((key, values) ->
                attributes.computeIfAbsent(key, unused -> new Values(null)).absorb(values));
    }

    void adopt(QName key, Shape child) {
        Shape own = children.putIfAbsent(key, child);
        if (own != null) {
            own.repeats |= child.repeats;
            own.redeclared |= child.redeclared;
            own.loop |= child.loop;
            own.absorb(child);
        }
    }
}
