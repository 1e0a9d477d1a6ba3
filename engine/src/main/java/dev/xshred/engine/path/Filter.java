package dev.xshred.engine.path;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.cost.HashIndex;
import dev.xshred.engine.cost.Memo;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One test of a predicate. If it compares a key of each candidate with one value, a long list gets an index. */
final class Filter {
    /** Among which nodes a candidate's position is counted. */
    enum Among {
        ALL,
        SIBLINGS,
        ITSELF
    }

    private final Term test;
    private final Among among;
    private final Anchor outside;
    private final @Nullable Comparison comparison;
    private final @Nullable AttributeIs attributeIs;

    /** The commonest predicate, {@code [@name = 'value']}, which needs no lists of nodes. */
    private record AttributeIs(AttributeShortcut attribute, String value) {
        static @Nullable AttributeIs of(Comparison comparison) {
            AttributeShortcut attribute = AttributeShortcut.of(comparison.key());
            return attribute != null
                            && attribute.choice() == null
                            && comparison.probe() instanceof Term.Literal literal
                            && literal.value() instanceof String value
                    ? new AttributeIs(attribute, value)
                    : null;
        }
    }

    /** @param name the same object for keys that are written alike, so that many columns share one index */
    private record Comparison(Term key, Term probe, Object name) {}

    /** A key of the memo. */
    private record Probed(Object list, Object value) implements Memo.Sized {
        @Override
        public long bytes() {
            return Footprint.of(value);
        }
    }

    private Filter(Term test, Among among) {
        this.test = test;
        this.among = among;
        this.outside = test.anchor().withoutFocus();
        this.comparison = test instanceof Term.Operation equal && equal.operator() == PathOperator.EQUAL
                ? comparison(equal.left(), equal.right())
                        .or(() -> comparison(equal.right(), equal.left()))
                        .orElse(null)
                : null;
        this.attributeIs = comparison == null ? null : AttributeIs.of(comparison);
    }

    static void addTo(List<Filter> filters, Term predicate, Among among) {
        Term test = predicate.givesNumber()
                ? new Term.Operation(PathOperator.EQUAL, new Term.Call(PathFunction.POSITION, List.of()), predicate)
                : predicate;
        addParts(filters, test, among);
    }

    /** Unless positions count, {@code [a and b]} is {@code [a][b]}, and each part can be remembered or indexed. */
    private static void addParts(List<Filter> filters, Term test, Among among) {
        if (test instanceof Term.Operation both
                && both.operator() == PathOperator.AND
                && !test.anchor().row()) {
            addParts(filters, both.left(), among);
            addParts(filters, both.right(), among);
        } else {
            filters.add(new Filter(test, among));
        }
    }

    private static Optional<Comparison> comparison(Term key, Term probe) {
        if (!key.anchor().isKey() || !probe.anchor().isProbe() || key.givesTruth() || probe.givesTruth()) {
            return Optional.empty();
        }
        // An index hashes either numbers or strings, and position-in() can return both.
        if (key instanceof Term.Call call && call.function() == PathFunction.POSITION_IN) {
            return Optional.empty();
        }
        boolean plain = key instanceof Term.Steps path
                && path.start() instanceof Term.Here
                && path.steps().stream().allMatch(step -> step.predicates().isEmpty());
        Object name = plain
                ? (probe.givesNumber()
                                + ((Term.Steps) key)
                                        .steps().stream()
                                                .map(Step::signature)
                                                .toList()
                                                .toString())
                        .intern()
                : new Object();
        return Optional.of(new Comparison(key, probe, name));
    }

    Anchor outside() {
        return outside;
    }

    List<Node> apply(List<Node> nodes, Scope scope) {
        if (!(nodes instanceof SharedNodes)) {
            return scan(nodes, scope);
        }
        // A search value from a choice differs from row to row, so that result is cached by the value itself.
        return comparison != null && !outside.choices().isEmpty()
                ? lookUp(comparison, nodes, scope)
                : outside.recallOver(
                        this,
                        nodes,
                        scope,
                        () -> SharedNodes.of(
                                comparison != null && !test.anchor().row()
                                        ? lookUp(comparison, nodes, scope)
                                        : scan(nodes, scope)));
    }

    private List<Node> scan(List<Node> nodes, Scope scope) {
        Positions positions = positions(nodes);
        List<Node> kept = new ArrayList<>();
        for (int i = 0; i < nodes.size(); i++) {
            if (holds(nodes, i, positions, scope)) {
                kept.add(nodes.get(i));
            }
        }
        if (!kept.isEmpty()) {
            kept.get(0).allowance().listed(kept.size());
        }
        return kept;
    }

    private boolean holds(List<Node> nodes, int place, Positions positions, Scope scope) {
        Node node = nodes.get(place);
        Allowance allowance = node.allowance();
        long mark = allowance.mark();
        allowance.spend(2);
        Node attribute = attributeIs == null ? null : node.attribute(attributeIs.attribute.nameHash());
        boolean holds = (attributeIs != null && (attribute == null || attribute.isSole(attributeIs.attribute.name())))
                ? attribute != null && attribute.text().equals(attributeIs.value)
                : Coercions.truth(test.evaluate(positions.focus(nodes, place, scope)));
        allowance.release(mark);
        return holds;
    }

    private List<Node> lookUp(Comparison by, List<Node> nodes, Scope scope) {
        Allowance allowance = nodes.get(0).allowance();
        Object list = SharedNodes.key(nodes);
        boolean asNumbers = by.key().givesNumber() || by.probe().givesNumber();
        Positions positions = positions(nodes);
        IntFunction<Object> keys = i -> by.key().evaluate(positions.focus(nodes, i, scope));
        HashIndex index = allowance.memo().index(by.name(), list, () -> Equality.index(nodes, keys, asNumbers));
        if (index == null) {
            return scan(nodes, scope);
        }
        Object probe = by.probe().evaluate(positions.focus(nodes, 0, scope));
        return allowance.memo().recall(this, () -> new Probed(list, Equality.key(probe)), Memo.COSTLY, () -> {
            Comparing equality = new Comparing(PathOperator.EQUAL, allowance);
            List<Node> kept = List.of();
            int[] places = index.find(Equality.hashes(probe, asNumbers, allowance));
            long mark = allowance.mark();
            for (int i : places) {
                kept = equality.holds(keys.apply(i), probe) ? Node.plus(kept, nodes.get(i)) : kept;
                allowance.release(mark);
            }
            return SharedNodes.of(kept);
        });
    }

    private Positions positions(List<Node> nodes) {
        if (among == Among.ITSELF) {
            return Positions.ALONE;
        }
        return among == Among.ALL || !test.anchor().row() ? Positions.IN_LIST : Positions.amongSiblings(nodes);
    }
}
