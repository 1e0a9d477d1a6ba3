package dev.xshred.engine.path;

import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A part of a parsed path. It gives a {@link NodeSet}, a {@code String}, a {@code Double} or a {@code Boolean}. */
public sealed interface Term {
    Object evaluate(Focus focus);

    Anchor anchor();

    default boolean givesNumber() {
        return false;
    }

    default boolean givesTruth() {
        return false;
    }

    record Focus(Node node, int position, int size, Scope scope) {}

    /** In document order, each node once. */
    record NodeSet(List<Node> nodes) {}

    /** A term that gives nodes. */
    sealed interface Selection extends Term permits Here, Top, Chosen, Filtered, Steps, Union, Siblings {
        /** In document order, each node once. The caller must not change the list. */
        List<Node> select(Node node, Scope scope);

        @Override
        default Object evaluate(Focus focus) {
            return new NodeSet(select(focus.node(), focus.scope()));
        }
    }

    record Here() implements Selection {
        @Override
        public Anchor anchor() {
            return Anchor.CONTEXT;
        }

        @Override
        public List<Node> select(Node node, Scope scope) {
            return List.of(node);
        }
    }

    record Top() implements Selection {
        @Override
        public Anchor anchor() {
            return Anchor.NONE;
        }

        @Override
        public List<Node> select(Node node, Scope scope) {
            return List.of(node.document());
        }
    }

    record Chosen(ChoiceName choice) implements Selection {
        @Override
        public Anchor anchor() {
            return new Anchor(Anchor.FREE, List.of(choice), false);
        }

        @Override
        public List<Node> select(Node node, Scope scope) {
            return scope.chosen(choice);
        }
    }

    final class Filtered implements Selection {
        private final Selection nodes;
        private final List<Term> predicates;
        private final Filters filters;
        private final Anchor anchor;

        public Filtered(Selection nodes, List<Term> predicates) {
            this.nodes = nodes;
            this.predicates = predicates;
            this.filters = new Filters(predicates, Filter.Among.ALL);
            this.anchor = nodes.anchor().and(filters.anchor());
        }

        public Selection nodes() {
            return nodes;
        }

        public List<Term> predicates() {
            return predicates;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Filtered that && nodes.equals(that.nodes) && predicates.equals(that.predicates);
        }

        @Override
        public int hashCode() {
            return Objects.hash(nodes, predicates);
        }

        @Override
        public Anchor anchor() {
            return anchor;
        }

        @Override
        public List<Node> select(Node node, Scope scope) {
            return anchor.recall(
                    this, node, scope, () -> SharedNodes.of(filters.apply(nodes.select(node, scope), scope)));
        }
    }

    final class Steps implements Selection {
        private final Selection start;
        private final List<Step> steps;
        private final Anchor anchor;

        /** How many leading steps give the same nodes for many rows: up to the first predicate that reads a choice. */
        private final int sharedSteps;

        private final Anchor sharedAnchor;
        private final Step[] chain;

        /** False if the shared part is always cheap, or is a single step, which has its own cache. */
        private final boolean mayBeCostly;

        public Steps(Selection start, List<Step> steps) {
            this.start = start;
            this.steps = steps;
            this.chain = steps.toArray(Step[]::new);
            int up = (int) steps.stream()
                    .takeWhile(step -> step.axis() == Step.Axis.PARENT)
                    .count();
            int plain = (int) steps.stream()
                    .takeWhile(step -> !step.filters().readChoices())
                    .count();
            this.sharedSteps = Math.min(plain + 1, steps.size());
            this.sharedAnchor =
                    start instanceof Here ? new Anchor(Math.min(up, sharedSteps), List.of(), false) : start.anchor();
            this.mayBeCostly = sharedSteps > up + 1
                    || steps.stream()
                            .limit(plain)
                            .anyMatch(step -> !step.predicates().isEmpty());
            this.anchor = steps.stream().map(step -> step.filters().anchor()).reduce(sharedAnchor, Anchor::and);
        }

        public Selection start() {
            return start;
        }

        public List<Step> steps() {
            return steps;
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Steps that && start.equals(that.start) && steps.equals(that.steps);
        }

        @Override
        public int hashCode() {
            return Objects.hash(start, steps);
        }

        @Override
        public Anchor anchor() {
            return anchor;
        }

        @Override
        public List<Node> select(Node node, Scope scope) {
            List<Node> nodes = mayBeCostly && sharedAnchor.repeatsAt(node)
                    ? sharedAnchor.recall(this, node, scope, () -> SharedNodes.of(sharedPart(node, scope)))
                    : sharedPart(node, scope);
            Filters last = chain[sharedSteps - 1].filters();
            nodes = last.readChoices() ? last.apply(nodes, scope) : nodes;
            for (int i = sharedSteps; i < chain.length && !nodes.isEmpty(); i++) {
                nodes = chain[i].select(nodes, scope);
            }
            return nodes;
        }

        private List<Node> sharedPart(Node node, Scope scope) {
            List<Node> nodes =
                    start instanceof Here ? chain[0].candidates(node) : chain[0].candidates(start.select(node, scope));
            for (int i = 0; i < sharedSteps; i++) {
                nodes = i == 0 ? nodes : chain[i].candidates(nodes);
                nodes = chain[i].filters().readChoices()
                        ? nodes
                        : chain[i].filters().apply(nodes, scope);
            }
            return nodes;
        }
    }

    record Union(List<Selection> parts, Anchor anchor) implements Selection {
        public Union(List<Selection> parts) {
            this(parts, Anchor.of(parts));
        }

        @Override
        public List<Node> select(Node node, Scope scope) {
            return anchor.recall(this, node, scope, () -> {
                List<Node> found = new ArrayList<>();
                for (Selection part : parts) {
                    List<Node> nodes = part.select(node, scope);
                    node.allowance().listed(nodes.size());
                    found.addAll(nodes);
                }
                return SharedNodes.of(Node.inDocumentOrder(found));
            });
        }
    }

    /** A value that is known already. The parser makes only a {@code String} or a {@code Double}. */
    record Literal(Object value) implements Term {
        @Override
        public Anchor anchor() {
            return Anchor.NONE;
        }

        @Override
        public Object evaluate(Focus focus) {
            return value;
        }

        @Override
        public boolean givesNumber() {
            return value instanceof Double;
        }
    }

    record Key() implements Term {
        @Override
        public Anchor anchor() {
            return Anchor.NONE;
        }

        @Override
        public Object evaluate(Focus focus) {
            return Objects.requireNonNullElse(focus.scope().key(), "");
        }
    }

    record Source(String column) implements Term {
        @Override
        public Anchor anchor() {
            return Anchor.NONE;
        }

        @Override
        public Object evaluate(Focus focus) {
            return Objects.requireNonNullElse(focus.scope().source(column), "");
        }
    }

    record Call(PathFunction function, List<Term> arguments, Anchor anchor) implements Term {
        public Call(PathFunction function, List<Term> arguments) {
            this(
                    function,
                    arguments,
                    function == PathFunction.POSITION || function == PathFunction.LAST
                            ? Anchor.ROW
                            : Anchor.of(arguments)
                                    .and(function == PathFunction.POSITION_IN ? Anchor.CONTEXT : Anchor.NONE));
        }

        @Override
        public Object evaluate(Focus focus) {
            return anchor.repeatsAt(focus.node())
                    ? anchor.recall(this, focus.node(), focus.scope(), () -> function.apply(arguments, focus))
                    : function.apply(arguments, focus);
        }

        @Override
        public boolean givesNumber() {
            return function.givesNumber();
        }

        @Override
        public boolean givesTruth() {
            return function.givesTruth();
        }
    }

    record Operation(PathOperator operator, Term left, Term right, Anchor anchor) implements Term {
        public Operation(PathOperator operator, Term left, Term right) {
            this(operator, left, right, left.anchor().and(right.anchor()));
        }

        @Override
        public Object evaluate(Focus focus) {
            return anchor.repeatsAt(focus.node())
                    ? anchor.recall(this, focus.node(), focus.scope(), () -> operator.apply(left, right, focus))
                    : operator.apply(left, right, focus);
        }

        @Override
        public boolean givesNumber() {
            return operator.isArithmetic();
        }

        @Override
        public boolean givesTruth() {
            return !operator.isArithmetic();
        }
    }
}
