package dev.xshred.engine.path;

import dev.xshred.engine.xml.Node;
import java.util.ArrayList;
import java.util.List;

/** The predicates of a step, compiled. */
final class Filters {
    private final Filter[] filters;
    private final Anchor anchor;
    private final boolean readChoices;

    Filters(List<Term> predicates, Filter.Among among) {
        List<Filter> all = new ArrayList<>();
        predicates.forEach(predicate -> Filter.addTo(all, predicate, among));
        this.filters = all.toArray(Filter[]::new);
        this.anchor = all.stream().map(Filter::outside).reduce(Anchor.NONE, Anchor::and);
        this.readChoices = !anchor.choices().isEmpty();
    }

    /** What they depend on besides the candidates. */
    Anchor anchor() {
        return anchor;
    }

    boolean readChoices() {
        return readChoices;
    }

    List<Node> apply(List<Node> candidates, Scope scope) {
        List<Node> nodes = candidates;
        for (int i = 0; i < filters.length && !nodes.isEmpty(); i++) {
            nodes = filters[i].apply(nodes, scope);
        }
        return nodes;
    }
}
