package dev.xshred.engine.path;

import static dev.xshred.engine.path.Coercions.number;
import static dev.xshred.engine.path.Coercions.truth;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.HashIndex;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.Arrays;
import java.util.List;

/** One of XPath's comparisons, between values or sets of nodes. */
record Comparing(PathOperator operator, Allowance allowance) {
    /** A comparison with nodes holds if it holds for any of them. */
    boolean holds(Object left, Object right) {
        if (left instanceof Boolean || right instanceof Boolean) {
            return compare(
                    left instanceof Term.NodeSet ? truth(left) : left,
                    right instanceof Term.NodeSet ? truth(right) : right);
        }
        // Iterate over the shorter list, so that each of its values can be looked up in the longer one.
        boolean walksLeft = left instanceof Term.NodeSet one
                && !(right instanceof Term.NodeSet other
                        && other.nodes().size() < one.nodes().size());
        if (!((walksLeft ? left : right) instanceof Term.NodeSet walked)) {
            return compare(left, right);
        }
        List<Node> nodes = deciding(walked.nodes(), walksLeft ? right : left);
        long mark = allowance.mark();
        for (int i = 0; i < nodes.size(); i++) {
            String text = nodes.get(i).text();
            boolean holds = walksLeft ? holds(text, right) : holds(left, text);
            allowance.spend(1);
            allowance.release(mark);
            if (holds) {
                return true;
            }
        }
        return false;
    }

    /**
     * Narrows the nodes to a few representatives: if the comparison is true for any node, it is true for one of these.
     */
    private List<Node> deciding(List<Node> nodes, Object other) {
        if (nodes instanceof Slice slice && !(other instanceof Term.NodeSet)) {
            return deciding(slice, other);
        }
        if (!(nodes instanceof SharedNodes) || (operator == PathOperator.EQUAL && other instanceof Term.NodeSet)) {
            return nodes;
        }
        Object list = SharedNodes.key(nodes);
        if (operator != PathOperator.EQUAL) {
            return allowance.memo().recall(PathOperator.class, list, () -> extremes(nodes));
        }
        boolean asNumbers = other instanceof Double;
        HashIndex index = allowance
                .memo()
                .index(
                        asNumbers ? Double.class : String.class,
                        list,
                        () -> Equality.index(nodes, i -> nodes.get(i).text(), asNumbers));
        if (index == null) {
            return nodes;
        }
        int place = index.any(
                Equality.hashes(other, asNumbers, allowance)[0],
                i -> compare(nodes.get(i).text(), other));
        return place < 0 ? List.of() : List.of(nodes.get(place));
    }

    private List<Node> deciding(Slice slice, Object other) {
        Outermost known = allowance.memo().recall(Slice.class, slice.family(), () -> Outermost.of(slice));
        return known.deciding(slice, operator, other);
    }

    /** The first node, one with another text, the least and the greatest number, and one that is no number. */
    private List<Node> extremes(List<Node> nodes) {
        Node[] found = new Node[5];
        Arrays.fill(found, nodes.get(0));
        String first = nodes.get(0).text();
        double least = Double.POSITIVE_INFINITY;
        double greatest = Double.NEGATIVE_INFINITY;
        long mark = allowance.mark();
        for (Node node : nodes) {
            String text = node.text();
            double number = number(text, allowance);
            found[1] = text.equals(first) ? found[1] : node;
            if (number <= least) {
                least = number;
                found[2] = node;
            }
            if (number >= greatest) {
                greatest = number;
                found[3] = node;
            }
            found[4] = Double.isNaN(number) ? node : found[4];
            allowance.release(mark);
        }
        return Arrays.stream(found).distinct().toList();
    }

    private boolean compare(Object left, Object right) {
        return switch (operator) {
            case EQUAL -> areEqual(left, right);
            case NOT_EQUAL -> !areEqual(left, right);
            case LESS -> number(left, allowance) < number(right, allowance);
            case AT_MOST -> number(left, allowance) <= number(right, allowance);
            case GREATER -> number(left, allowance) > number(right, allowance);
            default -> number(left, allowance) >= number(right, allowance);
        };
    }

    private boolean areEqual(Object left, Object right) {
        if (left instanceof Boolean || right instanceof Boolean) {
            return truth(left) == truth(right);
        }
        if (left instanceof Double || right instanceof Double) {
            return number(left, allowance) == number(right, allowance);
        }
        allowance.spend(Math.min(((String) left).length(), ((String) right).length()) / 32);
        return left.equals(right);
    }
}
