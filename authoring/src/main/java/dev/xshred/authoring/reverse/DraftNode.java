package dev.xshred.authoring.reverse;

import dev.xshred.engine.path.Term;
import dev.xshred.engine.xml.Fragment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An element or attribute of a document that is being put together. The one without a parent is the document. */
final class DraftNode {
    /** Where several columns read one node, the most faithful decides its text. */
    enum Fidelity {
        /** What a predicate asks for. */
        IMPLIED,
        /** It has been cleaned, rounded, looked up or computed, or is a copy in another table. */
        DERIVED,
        CONVERTED,
        VERBATIM
    }

    final @Nullable DraftNode parent;
    final boolean isAttribute;
    final String localName;

    // There is a node for each cell, and most are leaves, so the collections are allocated on first use.
    List<DraftNode> elements = List.of();
    List<DraftNode> attributes = List.of();

    /** The predicates of the step that it was made for, which hold even where they cannot be evaluated here. */
    List<Term> madeFor = List.of();

    /** The tables that have a row for it. */
    List<String> rowOf = List.of();

    String namespace = "";

    /** Whether the namespace was only inherited from the parent, because the path has no prefix. */
    boolean inheritsNamespace;

    /** Null unless a column or a predicate has said which. */
    @Nullable
    String prefix;

    /** Its place among its siblings, by where the contract first mentions it. */
    int rank = Integer.MAX_VALUE;

    /** The position that its row has, and how many siblings come before it. Negative unless a column says so. */
    int position = -1;

    int siblingsBefore = -1;

    /** Siblings that it must precede. */
    List<DraftNode> precedes = List.of();

    boolean nil;

    /** The value of an xml column, which is printed in place of this element and its content. */
    @Nullable
    Fragment markup;

    private Map<String, List<DraftNode>> elementsByName = Map.of();
    private Map<String, List<DraftNode>> attributesByName = Map.of();
    private @Nullable String text;
    private Fidelity fidelity = Fidelity.IMPLIED;

    private DraftNode(@Nullable DraftNode parent, boolean isAttribute, String localName) {
        this.parent = parent;
        this.isAttribute = isAttribute;
        this.localName = localName;
    }

    static DraftNode document() {
        return new DraftNode(null, false, "");
    }

    DraftNode addElement(String name) {
        DraftNode element = new DraftNode(this, false, name);
        if (elements.isEmpty()) {
            elements = new ArrayList<>();
            elementsByName = new HashMap<>();
        }
        elements.add(element);
        elementsByName.computeIfAbsent(name, first -> new ArrayList<>(1)).add(element);
        return element;
    }

    DraftNode addAttribute(String name) {
        DraftNode attribute = new DraftNode(this, true, name);
        if (attributes.isEmpty()) {
            attributes = new ArrayList<>();
            attributesByName = new HashMap<>();
        }
        attributes.add(attribute);
        attributesByName.computeIfAbsent(name, first -> new ArrayList<>(1)).add(attribute);
        return attribute;
    }

    void noteMadeFor(Collection<Term> predicates) {
        madeFor = with(madeFor, predicates);
    }

    /** Notes that it comes before the other in the document, wherever the two stand. */
    void noteBefore(DraftNode later) {
        Map<DraftNode, DraftNode> childTowardsThis = new HashMap<>();
        for (DraftNode node = this; node.parent != null; node = node.parent) {
            childTowardsThis.put(node.parent, node);
        }
        for (DraftNode node = later; node.parent != null; node = node.parent) {
            DraftNode sibling = childTowardsThis.get(node.parent);
            if (sibling != null) {
                sibling.precedes = sibling.equals(node) ? sibling.precedes : with(sibling.precedes, List.of(node));
                return;
            }
        }
    }

    void noteRowOf(String table) {
        rowOf = with(rowOf, List.of(table));
    }

    private static <T> List<T> with(List<T> some, Collection<T> more) {
        return some.containsAll(more)
                ? some
                : some.isEmpty()
                        ? List.copyOf(more)
                        : Stream.concat(some.stream(), more.stream()).toList();
    }

    /** @param name null for any */
    List<DraftNode> elements(@Nullable String name) {
        return name == null ? elements : elementsByName.getOrDefault(name, List.of());
    }

    /** @param name null for any */
    List<DraftNode> attributes(@Nullable String name) {
        return name == null ? attributes : attributesByName.getOrDefault(name, List.of());
    }

    DraftNode top() {
        return parent == null ? this : parent.top();
    }

    @Nullable
    String text() {
        return text;
    }

    /**
     * Sets the text unless a more faithful one is there. On a tie the first stays, unless it is a prefix of the second.
     */
    void offer(String value, Fidelity offered) {
        int order = offered.compareTo(fidelity);
        if (text == null || order > 0 || (order == 0 && value.startsWith(text))) {
            text = value;
            fidelity = offered;
        }
    }

    /** The text of the elements inside it. */
    String innerText() {
        StringBuilder all = new StringBuilder();
        elements.forEach(element -> all.append(element.text != null ? element.text : element.innerText()));
        return all.toString();
    }
}
