package dev.xshred.engine.path;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Memo;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@code position()} and {@code last()} give for each node of a list. */
interface Positions {
    Positions IN_LIST = (nodes, i, scope) -> new Term.Focus(nodes.get(i), i + 1, nodes.size(), scope);
    Positions ALONE = (nodes, i, scope) -> new Term.Focus(nodes.get(i), 1, 1, scope);

    Term.Focus focus(List<Node> nodes, int index, Scope scope);

    /** In a step's predicate, positions are counted separately under each parent. */
    static Positions amongSiblings(List<Node> nodes) {
        return nodes instanceof SharedNodes
                ? nodes.get(0)
                        .allowance()
                        .memo()
                        .recall(Positions.class, SharedNodes.key(nodes), () -> Counted.of(nodes))
                : Counted.of(nodes);
    }

    final class Counted implements Positions, Memo.Sized {
        private static final int BYTES_PER_NODE = 32;

        private final int[] positions;

        /** Siblings share one counter. */
        private final int[][] counters;

        private Counted(List<Node> nodes) {
            positions = new int[nodes.size()];
            counters = new int[nodes.size()][];
            Map<@Nullable Node, int[]> byParent = new HashMap<>();
            for (int i = 0; i < positions.length; i++) {
                counters[i] = byParent.computeIfAbsent(nodes.get(i).parent(), parent -> new int[1]);
                positions[i] = ++counters[i][0];
            }
        }

        static Positions of(List<Node> nodes) {
            for (int i = 1; i < nodes.size(); i++) {
                Allowance allowance = nodes.get(i).allowance();
                allowance.spend(2);
                if (nodes.get(i).parent() != nodes.get(0).parent()) {
                    allowance.spend(4L * nodes.size());
                    allowance.borrow(2L * BYTES_PER_NODE * nodes.size());
                    return new Counted(nodes);
                }
            }
            return IN_LIST;
        }

        @Override
        public Term.Focus focus(List<Node> nodes, int index, Scope scope) {
            return new Term.Focus(nodes.get(index), positions[index], counters[index][0], scope);
        }

        @Override
        public long bytes() {
            return (long) BYTES_PER_NODE * positions.length;
        }
    }
}
