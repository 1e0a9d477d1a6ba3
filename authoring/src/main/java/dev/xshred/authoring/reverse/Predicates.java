package dev.xshred.authoring.reverse;

import dev.xshred.engine.path.PathFunction;
import dev.xshred.engine.path.PathOperator;
import dev.xshred.engine.path.Term;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Recognises the forms of predicate that can be made true. */
final class Predicates {
    private static final Set<PathFunction> NAMING =
            Set.of(PathFunction.NAME, PathFunction.LOCAL_NAME, PathFunction.NAMESPACE_URI);

    /** A term compared with a constant, whichever side that was on. */
    record Test(Term subject, PathOperator operator, Object constant) {
        /** A text that satisfies the comparison, as close to the constant as possible. */
        String example() {
            if (!(constant instanceof Double number)) {
                return operator == PathOperator.NOT_EQUAL ? "" : constant.toString();
            }
            int step = operator == PathOperator.LESS
                    ? -1
                    : operator == PathOperator.GREATER || operator == PathOperator.NOT_EQUAL ? 1 : 0;
            return BigDecimal.valueOf(number + step).stripTrailingZeros().toPlainString();
        }

        boolean passes(String text) {
            if (constant instanceof String wanted && operator == PathOperator.EQUAL) {
                return wanted.equals(text);
            }
            if (constant instanceof String unwanted && operator == PathOperator.NOT_EQUAL) {
                return !unwanted.equals(text);
            }
            try {
                int order = new BigDecimal(text.strip()).compareTo(new BigDecimal(constant.toString()));
                return switch (operator) {
                    case EQUAL -> order == 0;
                    case NOT_EQUAL -> order != 0;
                    case LESS -> order < 0;
                    case AT_MOST -> order <= 0;
                    case GREATER -> order > 0;
                    default -> order >= 0;
                };
            } catch (NumberFormatException e) {
                return operator == PathOperator.NOT_EQUAL;
            }
        }
    }

    private Predicates() {}

    static Optional<Test> test(Term term) {
        if (!(term instanceof Term.Operation operation)) {
            return Optional.empty();
        }
        return switch (operation.operator()) {
            case EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST -> {
                if (operation.right() instanceof Term.Literal literal) {
                    yield Optional.of(new Test(bare(operation.left()), operation.operator(), literal.value()));
                }
                yield operation.left() instanceof Term.Literal literal
                        ? Optional.of(
                                new Test(bare(operation.right()), mirrored(operation.operator()), literal.value()))
                        : Optional.empty();
            }
            default -> Optional.empty();
        };
    }

    /** Without the functions that leave a clean text as it is. */
    static Term bare(Term term) {
        return term instanceof Term.Call call
                        && (call.function() == PathFunction.STRING || call.function() == PathFunction.NORMALIZE_SPACE)
                ? bare(call.arguments().get(0))
                : term;
    }

    static boolean isNaming(Term term) {
        return term instanceof Term.Call call && NAMING.contains(call.function());
    }

    static Term equal(PathFunction ofItself, String value) {
        return new Term.Operation(
                PathOperator.EQUAL, new Term.Call(ofItself, List.of(new Term.Here())), new Term.Literal(value));
    }

    /** What the predicates say that a function of the node itself, such as {@code name()}, gives. */
    static Optional<String> valueOf(PathFunction function, List<Term> predicates) {
        if (predicates.isEmpty()) {
            return Optional.empty();
        }
        Term call = new Term.Call(function, List.of(new Term.Here()));
        // The last match wins: it is a column's stored value, which is added after the path's own predicates.
        return predicates.stream()
                .flatMap(Predicates::enough)
                .flatMap(term -> test(term).stream())
                .filter(test ->
                        test.operator() == PathOperator.EQUAL && test.subject().equals(call))
                .map(Test::example)
                .reduce((earlier, later) -> later);
    }

    /** The lowest position that the predicate allows, or empty if it is not positional. */
    static Optional<Integer> firstPlace(Term term) {
        if (term instanceof Term.Literal literal && literal.value() instanceof Double place) {
            return Optional.of(place.intValue());
        }
        return test(term)
                .filter(test -> isPosition(test.subject()) && test.constant() instanceof Double)
                .map(test -> switch (test.operator()) {
                    case EQUAL, AT_LEAST, GREATER -> new BigDecimal(test.example()).intValue();
                    default -> 1;
                });
    }

    static boolean allowsPlace(Term term, int place) {
        return term instanceof Term.Literal
                ? firstPlace(term).equals(Optional.of(place))
                : test(term).map(test -> test.passes(Integer.toString(place))).orElse(true);
    }

    private static boolean isPosition(Term term) {
        return term instanceof Term.Call call && call.function() == PathFunction.POSITION;
    }

    /** Parts that together make it true. */
    private static Stream<Term> enough(Term term) {
        if (term instanceof Term.Operation both && both.operator() == PathOperator.AND) {
            return Stream.concat(enough(both.left()), enough(both.right()));
        }
        return term instanceof Term.Operation either && either.operator() == PathOperator.OR
                ? enough(either.left())
                : Stream.of(term);
    }

    private static PathOperator mirrored(PathOperator operator) {
        return switch (operator) {
            case LESS -> PathOperator.GREATER;
            case GREATER -> PathOperator.LESS;
            case AT_MOST -> PathOperator.AT_LEAST;
            case AT_LEAST -> PathOperator.AT_MOST;
            default -> operator;
        };
    }
}
