package dev.xshred.database.decide;

import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Wait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the waiting documents that are worth running again, from the ledger's keys alone.
 *
 * <p>A document can succeed only if each of its blockers has changed, or is itself waiting and can succeed. It is rerun
 * when it, or a document that it waits for directly or indirectly, has changed or has not been tried yet. Those
 * documents are rerun with it. So a chain is left alone until its end is unblocked, and is then written at once.
 */
public final class WaitGraph {
    /** A waiting document, with the keys of all that it waits for. */
    public record Waiter(String sourceKey, Set<String> blockers) {}

    private final List<List<Wait>> waits;
    private final Map<String, Integer> bySourceKey = new HashMap<>();
    private final Map<DocumentId, Integer> byDocument = new HashMap<>();

    private WaitGraph(List<Wait> all) {
        this.waits = List.copyOf(all.stream()
                .collect(Collectors.groupingBy(Wait::sourceKey, LinkedHashMap::new, Collectors.toList()))
                .values());
        for (int node = 0; node < waits.size(); node++) {
            bySourceKey.put(waits.get(node).get(0).sourceKey(), node);
            byDocument.putIfAbsent(waits.get(node).get(0).document(), node);
        }
    }

    /** Groups that can only be written together, each after the groups that it needs. */
    public static List<List<Waiter>> due(List<Wait> waits) {
        return new WaitGraph(waits).due();
    }

    private List<List<Waiter>> due() {
        List<Integer> nodes = IntStream.range(0, waits.size()).boxed().toList();
        List<List<Integer>> needs = nodes.stream()
                .map(node -> waitersAmong(node, wait -> !wait.changed()))
                .toList();
        Set<Integer> hopeless = spread(
                nodes.stream()
                        .filter(node ->
                                waits.get(node).stream().anyMatch(wait -> !wait.changed() && waiterOf(wait) == null)),
                reversed(needs));
        List<List<Integer>> edges = nodes.stream()
                .map(node -> hopeless.contains(node)
                        ? List.<Integer>of()
                        : waitersAmong(node, wait -> true).stream()
                                .filter(other -> !hopeless.contains(other))
                                .toList())
                .toList();
        Stream<Integer> stirred = nodes.stream()
                .filter(node -> !hopeless.contains(node)
                        && waits.get(node).stream().anyMatch(wait -> wait.changed() || !wait.tried()));
        Set<Integer> run = spread(spread(stirred, reversed(edges)).stream(), edges);
        return StrongComponents.of(edges).stream()
                .filter(group -> run.contains(group.get(0)))
                .map(group -> group.stream().map(this::waiter).toList())
                .toList();
    }

    private List<Integer> waitersAmong(int node, Predicate<Wait> which) {
        return waits.get(node).stream()
                .filter(which)
                .map(this::waiterOf)
                .filter(Objects::nonNull)
                .toList();
    }

    /** The waiting document that could give the key up: the blocker's owner or, without one, whoever would write it. */
    private @Nullable Integer waiterOf(Wait wait) {
        return wait.ownerKey() != null
                ? bySourceKey.get(wait.ownerKey())
                : byDocument.get(wait.document().sibling(wait.blockerKey()));
    }

    private Waiter waiter(int node) {
        return new Waiter(
                waits.get(node).get(0).sourceKey(),
                waits.get(node).stream().map(Wait::blockerKey).collect(Collectors.toSet()));
    }

    private static List<List<Integer>> reversed(List<List<Integer>> edges) {
        List<List<Integer>> reversed =
                edges.stream().<List<Integer>>map(any -> new ArrayList<>(0)).toList();
        for (int node = 0; node < edges.size(); node++) {
            for (int other : edges.get(node)) {
                reversed.get(other).add(node);
            }
        }
        return reversed;
    }

    /** These nodes, and all that they lead to. */
    private static Set<Integer> spread(Stream<Integer> from, List<List<Integer>> edges) {
        Deque<Integer> rest = from.collect(Collectors.toCollection(ArrayDeque::new));
        Set<Integer> reached = new HashSet<>(rest);
        while (!rest.isEmpty()) {
            for (int next : edges.get(rest.pop())) {
                if (reached.add(next)) {
                    rest.push(next);
                }
            }
        }
        return reached;
    }
}
