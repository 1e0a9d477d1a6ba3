package dev.xshred.engine.plan;

import dev.xshred.engine.contract.Selector;
import dev.xshred.engine.contract.Selector.Pick;
import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.cost.Memo;
import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.path.Anchor;
import dev.xshred.engine.path.ChoiceName;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Applies a selector. An error while choosing rejects the document, since no column's policy covers it. */
final class Choosing {
    private static final int BYTES_PER_IDENTITY = 160;

    private final Selector selector;
    private final String name;
    private final Anchor inside;
    private final List<ChoiceName> reads;
    private final int weight;

    /** @param skipped how many candidates were left out */
    private record Outcome(List<Node> nodes, int skipped) implements Memo.Sized {
        @Override
        public long bytes() {
            return 6L * nodes.size();
        }
    }

    /** @param name under which the nodes left out are counted */
    Choosing(Selector selector, String name) {
        this.selector = selector;
        this.name = name;
        this.inside = selector.expressions()
                .map(each -> each.anchor().withoutContext())
                .reduce(Anchor.NONE, Anchor::and);
        this.reads = selector.from().anchor().and(inside).choices();
        this.weight = 1 + selector.expressions().mapToInt(Expression::weight).sum();
    }

    /** The choices that it reads. */
    List<ChoiceName> reads() {
        return reads;
    }

    /** Whether it takes every candidate, so that choosing counts nothing and cannot fail. */
    boolean takesAll() {
        return selector.where() == null && selector.priority() == null && selector.pick() == Pick.ALL;
    }

    /** The nodes of one identity that have the best rank so far. */
    private static final class Contest {
        int rank = Integer.MAX_VALUE;
        List<Node> leaders = List.of();

        void enter(Node node, int itsRank, Pick pick) {
            if (itsRank < rank || (itsRank == rank && pick == Pick.LAST)) {
                leaders = List.of();
                rank = itsRank;
            }
            if (itsRank == rank && (leaders.isEmpty() || pick == Pick.ALL)) {
                leaders = Node.plus(leaders, node);
            }
        }
    }

    List<Node> select(Node context, Frame scope, Run run) {
        Allowance allowance = context.allowance();
        long before = allowance.steps();
        List<Node> nodes = selector.from().select(context, scope);
        if (!takesAll() && nodes.size() > (selector.where() == null && selector.priority() == null ? 1 : 0)) {
            List<Node> candidates = nodes;
            // A cached outcome needs no error reporting: its errors were added to the run when it was computed.
            Outcome outcome = scope.node == context && scope.isAloneIn(inside.choices())
                    ? choose(candidates, scope, run)
                    : inside.recallOver(this, candidates, scope, () -> choose(candidates, scope, run));
            run.skipped(name, outcome.skipped());
            nodes = outcome.nodes();
        }
        allowance.refund(this, before);
        return nodes;
    }

    private Outcome choose(List<Node> every, Frame scope, Run run) {
        Allowance allowance = every.get(0).allowance();
        List<Node> candidates =
                selector.where() == null ? every : selector.where().candidates(every, scope);
        allowance.listed(candidates.size());
        long start = allowance.mark();
        long held = 0;
        Contest all = new Contest();
        Map<Object, Contest> byIdentity = selector.identity() == null ? Map.of() : new HashMap<>();
        for (int i = 0; i < candidates.size(); i++) {
            Node node = candidates.get(i);
            allowance.spend(weight);
            try {
                if (selector.where() == null
                        || Boolean.TRUE.equals(selector.where().test(node, scope))) {
                    Contest contest = all;
                    if (selector.identity() != null) {
                        Object identity = identity(selector.identity(), node, scope);
                        held += byIdentity.containsKey(identity) ? 0 : BYTES_PER_IDENTITY + Footprint.of(identity);
                        contest = byIdentity.computeIfAbsent(identity, unused -> new Contest());
                    }
                    contest.enter(node, rank(selector.priority(), node, scope), selector.pick());
                }
            } catch (InvalidValue fault) {
                run.fault(fault, null, node);
            }
            allowance.release(start);
            allowance.borrow(held);
        }
        allowance.release(start);
        List<Node> chosen = byIdentity.isEmpty()
                ? all.leaders
                : byIdentity.values().stream()
                        .flatMap(contest -> contest.leaders.stream())
                        .sorted(Comparator.comparingInt(Node::order))
                        .toList();
        return new Outcome(SharedNodes.of(chosen), every.size() - chosen.size());
    }

    /** A node without an identity competes with no other. */
    private static Object identity(Expression identity, Node node, Frame scope) {
        String value = spelled(identity, node, scope);
        return value.isEmpty() ? node : value;
    }

    private static int rank(Selector.@Nullable Priority priority, Node node, Frame scope) {
        if (priority == null) {
            return 0;
        }
        String value = spelled(priority.by(), node, scope);
        int rank = 0;
        while (rank < priority.order().size() && !priority.order().get(rank).equalsIgnoreCase(value)) {
            rank++;
        }
        return rank;
    }

    private static String spelled(Expression expression, Node node, Frame scope) {
        Object value = expression.evaluate(node, scope);
        node.allowance().spendOn(value);
        return value == null ? "" : Keys.spell(List.of(value));
    }
}
