package dev.xshred.authoring.reverse;

import dev.xshred.authoring.reverse.Route.Direction;
import dev.xshred.authoring.reverse.Route.Move;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.Selector;
import dev.xshred.engine.expr.Inversion;
import dev.xshred.engine.path.ChoiceName;
import dev.xshred.engine.path.PathFunction;
import dev.xshred.engine.path.Step;
import dev.xshred.engine.path.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns a contract's paths into routes. */
final class Routes {
    static final Term LAST = new Term.Call(PathFunction.LAST, List.of());

    /**
     * Marks a move that keeps only the last of all its nodes, not the last under each parent. As a predicate it is
     * always true.
     */
    static final Term LAST_OF_ALL = new Term.Filtered(new Term.Here(), List.of(LAST));

    private final Map<ChoiceName, List<Route>> choices = new HashMap<>();

    Routes(Contract contract) {
        // A choice reads only earlier ones.
        contract.tables()
                .forEach(table -> table.choices()
                        .forEach(choice -> choices.put(choice.name(), of(choice.name(), choice.selector()))));
    }

    /** What makes an element one that the selector keeps. */
    static List<Term> conditions(Selector selector) {
        return Optional.ofNullable(selector.where()).flatMap(Inversion::predicate).stream()
                .toList();
    }

    /** One for each alternative. None if the term gives a value rather than nodes. */
    List<Route> of(Term term) {
        if (term instanceof Term.Here) {
            return List.of(Route.HERE);
        }
        if (term instanceof Term.Top) {
            return List.of(Route.TOP);
        }
        if (term instanceof Term.Union union) {
            return union.parts().stream().flatMap(part -> of(part).stream()).toList();
        }
        if (term instanceof Term.Filtered filtered) {
            List<Term> predicates = filtered.predicates().stream()
                    .map(predicate -> predicate.equals(LAST) ? LAST_OF_ALL : predicate)
                    .toList();
            return of(filtered.nodes()).stream()
                    .map(route -> route.where(0, predicates))
                    .toList();
        }
        if (term instanceof Term.Steps path) {
            List<Route> routes = new ArrayList<>(of(path.start()));
            routes.replaceAll(route -> follow(route, path.steps()));
            return routes;
        }
        return term instanceof Term.Chosen chosen ? choices.getOrDefault(chosen.choice(), List.of()) : List.of();
    }

    private List<Route> of(ChoiceName choice, Selector selector) {
        List<Term> predicates = new ArrayList<>(conditions(selector));
        if (selector.pick() == Selector.Pick.LAST && selector.identity() == null) {
            predicates.add(LAST_OF_ALL);
        }
        return of(selector.from().term()).stream()
                .map(route -> route.isRelative() ? new Route(false, choice.table(), route.moves()) : route)
                .map(route -> route.where(0, predicates))
                .toList();
    }

    private static Route follow(Route start, List<Step> steps) {
        Route route = start;
        boolean anyDepth = false;
        for (Step step : steps) {
            route = switch (step.axis()) {
                case CHILD -> route.then(move(Direction.ELEMENT, step, anyDepth));
                case ATTRIBUTE, ATTRIBUTE_IN_ANY_CASE -> route.then(move(Direction.ATTRIBUTE, step, anyDepth));
                case PARENT -> route.then(move(Direction.UP, step, false));
                case SELF -> route.where(0, step.predicates());
                // An element has one text here, so text() is the element itself.
                case TEXT, SELF_AND_DESCENDANTS -> route;
            };
            anyDepth = step.axis() == Step.Axis.SELF_AND_DESCENDANTS;
        }
        return route;
    }

    private static Move move(Direction direction, Step step, boolean anyDepth) {
        return new Move(direction, step.name(), step.namespaces(), anyDepth, step.predicates());
    }
}
