package dev.xshred.engine.path;

import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@code following-sibling} or {@code preceding-sibling} step. The result is a slice of the parent's children, which
 * are selected only once, so the total time is linear even if every row looks at its siblings.
 */
public final class Siblings implements Term.Selection {
    private final Term.Selection start;
    private final boolean following;
    private final Term.Steps ofParent;
    private final List<Term> counting;
    private final Filters filters;
    private final Anchor anchor;

    /**
     * @param ofParent from a node up to its parent, and from there downwards
     * @param counting the first positional predicate and all after it. Positions count from the nearest sibling
     */
    private Siblings(Term.Selection start, boolean following, Term.Steps ofParent, List<Term> counting) {
        this.start = start;
        this.following = following;
        this.ofParent = ofParent;
        this.counting = counting;
        this.filters = new Filters(counting, Filter.Among.ALL);
        this.anchor = start.anchor().and(ofParent.anchor().withoutContext()).and(filters.anchor());
    }

    /** @param sibling its name and predicates, as a step to a child */
    static Siblings of(Term.Selection start, boolean following, Step sibling) {
        List<Term> all = sibling.predicates();
        List<Term> plain = all.stream()
                .takeWhile(test -> !test.givesNumber() && !test.anchor().row())
                .toList();
        Step child = new Step(Step.Axis.CHILD, sibling.name(), sibling.namespaces(), plain);
        return new Siblings(
                start,
                following,
                new Term.Steps(new Term.Here(), List.of(Step.along(Step.Axis.PARENT), child)),
                all.subList(plain.size(), all.size()));
    }

    /** Appends a step that can be applied to all siblings before slicing. Returns null for any other step. */
    @Nullable
    Siblings then(Step step) {
        if (!counting.isEmpty() || step.axis() == Step.Axis.PARENT) {
            return null;
        }
        List<Step> steps =
                Stream.concat(ofParent.steps().stream(), Stream.of(step)).toList();
        return new Siblings(start, following, new Term.Steps(new Term.Here(), steps), counting);
    }

    public Term.Selection start() {
        return start;
    }

    /** What it would select if the order of siblings did not count. */
    public Term.Steps ofParent() {
        return ofParent;
    }

    /** Whether it is {@code preceding-sibling::*}. */
    public boolean isAllBefore() {
        return !following
                && start instanceof Term.Here
                && counting.isEmpty()
                && ofParent.steps().equals(List.of(Step.along(Step.Axis.PARENT), Step.along(Step.Axis.CHILD)));
    }

    List<Term> counting() {
        return counting;
    }

    @Override
    public Anchor anchor() {
        return anchor;
    }

    @Override
    public List<Node> select(Node node, Scope scope) {
        List<Node> contexts = start.select(node, scope);
        if (contexts.size() == 1) {
            return from(contexts.get(0), scope);
        }
        List<Node> found = new ArrayList<>();
        Set<@Nullable Node> parents = new HashSet<>();
        for (int i = 0; i < contexts.size(); i++) {
            Node context = contexts.get(following ? i : contexts.size() - 1 - i);
            // Without positional predicates, one context for each parent is enough: the one with the most siblings on
            // that side.
            if (context.kind() != Node.Kind.ATTRIBUTE && (!counting.isEmpty() || parents.add(context.parent()))) {
                List<Node> more = from(context, scope);
                node.allowance().listed(more.size());
                found.addAll(more);
            }
        }
        return SharedNodes.of(Node.inDocumentOrder(found));
    }

    private List<Node> from(Node context, Scope scope) {
        Node edge = following ? context.next() : context;
        if (edge == null || context.kind() == Node.Kind.ATTRIBUTE) {
            return List.of();
        }
        List<Node> all = ofParent.select(context, scope);
        int found = Collections.binarySearch(all, edge, Node.IN_DOCUMENT_ORDER);
        int cut = found < 0 ? -found - 1 : found;
        List<Node> slice = following ? Slice.last(all, all.size() - cut) : Slice.first(all, cut);
        return counting.isEmpty() || slice.isEmpty() ? slice : counted(slice, scope);
    }

    private List<Node> counted(List<Node> slice, Scope scope) {
        int size = slice.size();
        boolean onlyLast = counting.get(0) instanceof Term.Call call && call.function() == PathFunction.LAST;
        List<Node> nearestFirst = new ArrayList<>();
        for (int i = onlyLast ? size - 1 : 0; i < Math.min(size, lastPosition(counting.get(0))); i++) {
            nearestFirst.add(slice.get(following ? i : size - 1 - i));
        }
        slice.get(0).allowance().listed(nearestFirst.size());
        List<Node> kept = new ArrayList<>(filters.apply(nearestFirst, scope));
        if (!following) {
            Collections.reverse(kept);
        }
        return kept;
    }

    /** The highest position that can pass a test such as {@code 1} or {@code position() <= 3}. */
    private static double lastPosition(Term test) {
        boolean isBound = test instanceof Term.Operation comparison
                && comparison.left() instanceof Term.Call call
                && call.function() == PathFunction.POSITION
                && List.of(PathOperator.EQUAL, PathOperator.LESS, PathOperator.AT_MOST)
                        .contains(comparison.operator());
        Term bound = isBound ? ((Term.Operation) test).right() : test;
        return bound instanceof Term.Literal literal && literal.value() instanceof Double number
                ? number
                : Integer.MAX_VALUE;
    }
}
