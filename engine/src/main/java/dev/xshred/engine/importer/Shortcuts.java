package dev.xshred.engine.importer;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Rearranges a CASE so that it gives the same results with less reading and less work. */
final class Shortcuts {
    private static final int FEWEST_WHENS = 3;

    private Shortcuts() {}

    /** If every WHEN requires the same name to be non-blank, that test is moved to the front and done once. */
    static Formula of(Formula formula) {
        if (!(formula instanceof Formula.Case choice) || choice.whens().size() < FEWEST_WHENS) {
            return formula;
        }
        Formula first = conjuncts(choice.whens().get(0)).get(0);
        if (!(first instanceof Formula.Blank guard)
                || !guard.negated()
                || !choice.whens().stream().allMatch(when -> implies(when, guard))) {
            return formula;
        }
        List<Formula.When> whens = new ArrayList<>();
        whens.add(new Formula.When(new Formula.Blank(guard.operand(), false), choice.otherwise()));
        choice.whens().forEach(when -> whens.add(without(guard, when)));
        return new Formula.Case(List.copyOf(whens), choice.otherwise());
    }

    private static boolean implies(Formula.When when, Formula.Blank guard) {
        return conjuncts(when).stream()
                .anyMatch(test -> test.equals(guard)
                        || (test instanceof Formula.Like like
                                && like.operand().equals(guard.operand())
                                && !like.matchesBlank()));
    }

    /** Dates are the slowest to parse, so their tests go last. */
    private static Formula.When without(Formula.Blank guard, Formula.When when) {
        List<Formula> rest = conjuncts(when).stream()
                .filter(test -> !test.equals(guard))
                .sorted(Comparator.comparing((Formula test) -> test.all().anyMatch(Formula.Moment.class::isInstance)))
                .toList();
        if (rest.isEmpty()) {
            return when;
        }
        return new Formula.When(rest.size() == 1 ? rest.get(0) : new Formula.Junction("AND", rest), when.result());
    }

    private static List<Formula> conjuncts(Formula.When when) {
        return when.condition() instanceof Formula.Junction junction
                        && junction.word().equals("AND")
                ? junction.tests()
                : List.of(when.condition());
    }
}
