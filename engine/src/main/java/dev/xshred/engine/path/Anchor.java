package dev.xshred.engine.path;

import dev.xshred.engine.cost.Memo;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a path or an expression depends on besides the document. Rows with the same dependencies get the same result, so
 * it is computed once for all of them: {@code ../total} once for each parent, and {@code //rate} once.
 *
 * @param up how many levels above its context it starts; {@link #FREE} if it does not start from there
 * @param row whether it reads the position or a column
 */
public record Anchor(int up, List<ChoiceName> choices, boolean row) {
    static final int FREE = Integer.MAX_VALUE;

    public static final Anchor NONE = new Anchor(FREE, List.of(), false);
    public static final Anchor CONTEXT = new Anchor(0, List.of(), false);
    public static final Anchor ROW = new Anchor(FREE, List.of(), true);

    /** The combined dependencies of two operands. */
    public Anchor and(Anchor other) {
        List<ChoiceName> both = choices.containsAll(other.choices)
                ? choices
                : Stream.concat(choices.stream(), other.choices.stream())
                        .distinct()
                        .toList();
        return new Anchor(Math.min(up, other.up), both, row || other.row);
    }

    static Anchor of(List<? extends Term> terms) {
        return terms.stream().map(Term::anchor).reduce(NONE, Anchor::and);
    }

    /** The dependencies that remain when the caller supplies the context node, as an aggregate does for each node. */
    public Anchor withoutContext() {
        return new Anchor(FREE, choices, row);
    }

    /**
     * The dependencies that remain when the caller supplies the context node and position, as a step does for
     * predicates.
     */
    Anchor withoutFocus() {
        return new Anchor(FREE, choices, false);
    }

    /** Whether different rows or nodes can share one result. */
    public boolean isShared() {
        return up > 0 && !row;
    }

    /** Whether it can be the search value of an index lookup: it does not depend on the candidate node. */
    public boolean isProbe() {
        return up == FREE && !row;
    }

    /** Whether it can be the key of an index: it depends on the candidate node, and not on any choice. */
    public boolean isKey() {
        return choices.isEmpty() && !isProbe();
    }

    /**
     * Whether caching with {@link #recall} may be worthwhile. Hot paths check this first, to avoid allocating a lambda.
     */
    public boolean repeatsAt(Node context) {
        return context.allowance().isBusy() && isShared();
    }

    /** Returns the cached result for the same dependencies if there is one, and otherwise runs the computation. */
    public <T extends @Nullable Object> T recall(Object what, Node context, Scope scope, Supplier<T> computation) {
        return recall(what, context, scope, Memo.COSTLY, computation);
    }

    /** @param worth a result is cached if it took at least this many steps */
    public <T extends @Nullable Object> T recall(
            Object what, Node context, Scope scope, int worth, Supplier<T> computation) {
        return repeatsAt(context)
                ? context.allowance().memo().recall(what, () -> key(context, scope), worth, computation)
                : computation.get();
    }

    /** As {@link #recall}, for a computation that evaluates something with this anchor from each of the nodes. */
    public <T extends @Nullable Object> T recallOver(
            Object what, List<Node> nodes, Scope scope, Supplier<T> computation) {
        if (row || !(nodes instanceof SharedNodes)) {
            return computation.get();
        }
        Supplier<Object> key = () -> withChoices(SharedNodes.key(nodes), scope);
        return nodes.get(0).allowance().memo().recall(what, key, Memo.COSTLY, computation);
    }

    private Object key(Node context, Scope scope) {
        Node start = up == FREE ? null : context;
        for (int i = 0; i < up && start != null; i++) {
            start = start.parent();
        }
        return withChoices(start == null ? Anchor.class : start, scope);
    }

    private Object withChoices(Object start, Scope scope) {
        if (choices.isEmpty()) {
            return start;
        }
        List<Object> key = new ArrayList<>(1 + choices.size());
        key.add(start);
        choices.forEach(choice -> key.add(scope.identity(choice)));
        return key;
    }
}
