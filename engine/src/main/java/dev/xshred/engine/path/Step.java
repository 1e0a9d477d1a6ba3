package dev.xshred.engine.path;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One step of a path. */
public final class Step {
    private final Axis axis;
    private final @Nullable String name;
    private final @Nullable Set<String> namespaces;
    private final List<Term> predicates;
    private final int nameHash;
    private final Filters filters;
    private final String signature;

    /**
     * @param name the local name, or null for any
     * @param namespaces null for any
     */
    public Step(Axis axis, @Nullable String name, @Nullable Set<String> namespaces, List<Term> predicates) {
        this.axis = axis;
        this.name = name == null ? null : name.intern();
        this.namespaces = namespaces;
        this.predicates = predicates;
        this.nameHash = name == null ? 0 : Node.hashInAnyCase(name);
        this.filters = new Filters(
                predicates, axis == Axis.SELF || axis == Axis.PARENT ? Filter.Among.ITSELF : Filter.Among.SIBLINGS);
        this.signature = (axis + " " + (name == null ? "*" : name) + " "
                        + (namespaces == null
                                ? "*"
                                : namespaces.stream()
                                        .sorted()
                                        .map(uri -> uri.length() + ":" + uri)
                                        .toList()))
                .intern();
    }

    public enum Axis {
        CHILD,
        ATTRIBUTE,
        ATTRIBUTE_IN_ANY_CASE,
        TEXT,
        SELF,
        PARENT,
        SELF_AND_DESCENDANTS;

        public boolean isAttribute() {
            return this == ATTRIBUTE || this == ATTRIBUTE_IN_ANY_CASE;
        }
    }

    static Step along(Axis axis) {
        return new Step(axis, null, null, List.of());
    }

    public Axis axis() {
        return axis;
    }

    public @Nullable String name() {
        return name;
    }

    public @Nullable Set<String> namespaces() {
        return namespaces;
    }

    public List<Term> predicates() {
        return predicates;
    }

    /** See {@link Node#hashInAnyCase}. */
    int nameHash() {
        return nameHash;
    }

    Filters filters() {
        return filters;
    }

    /** An interned string that is the same for steps that differ only in their predicates. */
    String signature() {
        return signature;
    }

    /** What it gives from the nodes, which are in document order. */
    public List<Node> select(List<Node> nodes, Scope scope) {
        return filters.apply(candidates(nodes), scope);
    }

    /** What the axis and the name give, before the predicates. Both lists are in document order. */
    List<Node> candidates(List<Node> nodes) {
        int count = nodes.size();
        if (count < 2) {
            return count == 0 ? nodes : candidates(nodes.get(0));
        }
        return nodes instanceof SharedNodes
                ? nodes.get(0)
                        .allowance()
                        .memo()
                        .recall(signature, SharedNodes.key(nodes), () -> SharedNodes.of(fromEach(nodes)))
                : fromEach(nodes);
    }

    List<Node> candidates(Node node) {
        return isCostlyFrom(node)
                ? node.allowance().memo().recall(signature, node, () -> SharedNodes.of(from(node)))
                : from(node);
    }

    private boolean isCostlyFrom(Node node) {
        return switch (axis) {
            case CHILD -> (name == null || namespaces != null) && node.isWide();
            case TEXT -> node.isWide();
            case SELF, PARENT -> false;
            case ATTRIBUTE, ATTRIBUTE_IN_ANY_CASE ->
                name == null && node.allowance().isBusy();
            case SELF_AND_DESCENDANTS -> node.allowance().isBusy();
        };
    }

    private List<Node> fromEach(List<Node> nodes) {
        Allowance allowance = nodes.get(0).allowance();
        List<Node> found = new ArrayList<>();
        int covered = -1;
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            // The descendants of an element are among those of its ancestor, and would be listed once for each.
            boolean repeats = node.order() <= covered && node.kind() == Node.Kind.ELEMENT;
            List<Node> more = repeats || (axis == Axis.CHILD && node.firstChild() == null) ? List.of() : from(node);
            int count = more.size();
            allowance.listed(count);
            for (int j = 0; j < count; j++) {
                found.add(more.get(j));
            }
            if (axis == Axis.SELF_AND_DESCENDANTS && count > 0) {
                covered = Math.max(covered, more.get(count - 1).order());
            }
        }
        return Node.inDocumentOrder(found);
    }

    private List<Node> from(Node node) {
        node.allowance().spend(1);
        return switch (axis) {
            case CHILD ->
                name != null && namespaces == null
                        ? node.children(name)
                        : matching(node.firstChild(), Node.Kind.ELEMENT);
            case ATTRIBUTE, ATTRIBUTE_IN_ANY_CASE -> attributes(node);
            case TEXT -> matching(node.firstChild(), Node.Kind.TEXT);
            case SELF -> isSelf(node) ? List.of(node) : List.of();
            case PARENT -> node.parent() == null ? List.of() : List.of(node.parent());
            case SELF_AND_DESCENDANTS -> node.selfAndDescendants();
        };
    }

    private boolean isSelf(Node node) {
        return (name == null && namespaces == null)
                || (node.kind() == Node.Kind.ELEMENT
                        && (name == null || name.equals(node.localName()))
                        && isInNamespace(node));
    }

    private List<Node> matching(@Nullable Node first, Node.Kind kind) {
        List<Node> found = List.of();
        // Siblings mostly share one namespace, as one object, which is quicker to compare than to look up.
        String accepted = null;
        for (Node node = first; node != null; node = node.next()) {
            node.allowance().spend(1);
            if ((name == null || name.equals(node.localName()))
                    && node.kind() == kind
                    && (node.namespace().equals(accepted) || isInNamespace(node))) {
                accepted = node.namespace();
                found = Node.plus(found, node);
            }
        }
        return found;
    }

    private List<Node> attributes(Node element) {
        Node first = name == null ? element.firstAttribute() : element.attribute(nameHash);
        if (name != null && first != null && first.isSole(name) && isInNamespace(first)) {
            return List.of(first);
        }
        List<Node> found = matching(first, Node.Kind.ATTRIBUTE);
        if (!found.isEmpty() || axis != Axis.ATTRIBUTE_IN_ANY_CASE) {
            return found;
        }
        for (Node node = first; node != null; node = node.next()) {
            node.allowance().spend(1);
            if (node.localName().equalsIgnoreCase(name) && isInNamespace(node)) {
                found = Node.plus(found, node);
            }
        }
        return found;
    }

    private boolean isInNamespace(Node node) {
        return namespaces == null || namespaces.contains(node.namespace());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Step that && signature.equals(that.signature) && predicates.equals(that.predicates);
    }

    @Override
    public int hashCode() {
        return Objects.hash(signature, predicates);
    }
}
