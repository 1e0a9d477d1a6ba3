package dev.xshred.engine.path;

import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** A part of a parsed path. It gives a {@link NodeSet}, a {@code String}, a {@code Double} or a {@code Boolean}. */
public sealed interface Term {
    Object evaluate(Focus focus);

    record Focus(Node node, int position, int size, Scope scope) {}

    /** In document order, each node once. */
    record NodeSet(List<Node> nodes) {}

    /** A term that gives nodes. */
    sealed interface Selection extends Term {
        /** In document order, each node once. The caller must not change the list. */
        List<Node> select(Node node, Scope scope);

        @Override
        default Object evaluate(Focus focus) {
            return new NodeSet(select(focus.node(), focus.scope()));
        }
    }

    record Here() implements Selection {
        @Override
        public List<Node> select(Node node, Scope scope) {
            return List.of(node);
        }
    }

    record Top() implements Selection {
        @Override
        public List<Node> select(Node node, Scope scope) {
            return List.of(node.document());
        }
    }

    record Chosen(ChoiceName choice) implements Selection {
        @Override
        public List<Node> select(Node node, Scope scope) {
            return scope.chosen(choice);
        }
    }

    record Filtered(Selection nodes, List<Term> predicates) implements Selection {
        @Override
        public List<Node> select(Node node, Scope scope) {
            return Step.filter(nodes.select(node, scope), predicates, scope);
        }
    }

    record Steps(Selection start, List<Step> steps) implements Selection {
        @Override
        public List<Node> select(Node node, Scope scope) {
            List<Node> nodes = start.select(node, scope);
            for (int i = 0; i < steps.size() && !nodes.isEmpty(); i++) {
                Step step = steps.get(i);
                if (nodes.size() == 1) {
                    nodes = step.from(nodes.get(0), scope);
                } else {
                    List<Node> found = new ArrayList<>();
                    nodes.forEach(each -> found.addAll(step.from(each, scope)));
                    nodes = inDocumentOrder(found);
                }
            }
            return nodes;
        }
    }

    record Union(List<Selection> parts) implements Selection {
        @Override
        public List<Node> select(Node node, Scope scope) {
            List<Node> found = new ArrayList<>();
            parts.forEach(part -> found.addAll(part.select(node, scope)));
            return inDocumentOrder(found);
        }
    }

    /** A value that is known already. The parser makes only a {@code String} or a {@code Double}. */
    record Literal(Object value) implements Term {
        @Override
        public Object evaluate(Focus focus) {
            return value;
        }
    }

    record Key() implements Term {
        @Override
        public Object evaluate(Focus focus) {
            return Objects.requireNonNullElse(focus.scope().key(), "");
        }
    }

    record Source(String column) implements Term {
        @Override
        public Object evaluate(Focus focus) {
            return Objects.requireNonNullElse(focus.scope().source(column), "");
        }
    }

    record Call(PathFunction function, List<Term> arguments) implements Term {
        @Override
        public Object evaluate(Focus focus) {
            return function.apply(arguments, focus);
        }
    }

    record Operation(PathOperator operator, Term left, Term right) implements Term {
        @Override
        public Object evaluate(Focus focus) {
            return operator.apply(left, right, focus);
        }
    }

    private static List<Node> inDocumentOrder(List<Node> nodes) {
        for (int i = 1; i < nodes.size(); i++) {
            if (nodes.get(i - 1).order() >= nodes.get(i).order()) {
                return nodes.stream()
                        .distinct()
                        .sorted(Comparator.comparingInt(Node::order))
                        .toList();
            }
        }
        return nodes;
    }
}
