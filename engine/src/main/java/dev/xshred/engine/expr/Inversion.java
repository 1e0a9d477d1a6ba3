package dev.xshred.engine.expr;

import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.PathFunction;
import dev.xshred.engine.path.PathOperator;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs an expression backwards.
 *
 * @param path the one path that is to be given a value
 * @param undo from the expression's result, a value for that path; empty if there is none
 */
public record Inversion(Path path, java.util.function.Function<Object, Optional<Object>> undo) {
    /** Idempotent functions: passing the result back in as the first argument gives the same result. */
    private static final List<Function> SETTLING = Stream.of(
                    "UPPER",
                    "LOWER",
                    "TRIM",
                    "LTRIM",
                    "RTRIM",
                    "LEFT",
                    "RIGHT",
                    "DIGITS",
                    "NUMBER_IN",
                    "NULLIF",
                    "ROUND",
                    "TRUNC",
                    "FLOOR",
                    "CEILING",
                    "CEIL",
                    "ABS",
                    "DATE")
            .map(Function.BY_NAME::get)
            .toList();

    /** Empty if no one path's value decides the result. */
    public static Optional<Inversion> of(Expression expression) {
        return of(expression.tree());
    }

    private static Optional<Inversion> of(Expr expr) {
        if (expr instanceof Expr.PathValue value) {
            return Optional.of(new Inversion(value.path(), Optional::of));
        }
        if (expr instanceof Expr.Coalesce coalesce) {
            return of(coalesce.choices().get(0));
        }
        if (expr instanceof Expr.Cast cast) {
            return of(cast.operand());
        }
        if (expr instanceof Expr.Call call && SETTLING.contains(call.function())) {
            return of(call.arguments().get(0));
        }
        if (expr instanceof Expr.LookedUp lookedUp) {
            return of(lookedUp.code())
                    .map(inner -> inner.after(value -> lookedUp.lookup().entries().entrySet().stream()
                            .filter(entry -> entry.getValue() != null
                                    && Spelling.of(entry.getValue()).equals(Spelling.of(value)))
                            .<Object>map(Map.Entry::getKey)
                            .findFirst()));
        }
        return expr instanceof Expr.Calculation calculation ? of(calculation) : Optional.empty();
    }

    private static Optional<Inversion> of(Expr.Calculation sum) {
        boolean constantFirst = sum.left() instanceof Expr.Literal;
        if (!((constantFirst ? sum.left() : sum.right()) instanceof Expr.Literal literal)
                || !(literal.value() instanceof BigDecimal by)) {
            return Optional.empty();
        }
        Optional<UnaryOperator<BigDecimal>> undo = switch (sum.operator()) {
            case PLUS -> Optional.of(result -> result.subtract(by));
            case MINUS -> Optional.of(result -> constantFirst ? by.subtract(result) : result.add(by));
            case TIMES ->
                by.signum() == 0 ? Optional.empty() : Optional.of(result -> result.divide(by, MathContext.DECIMAL128));
            case DIVIDE -> constantFirst ? Optional.empty() : Optional.of(result -> result.multiply(by));
            case REMAINDER -> Optional.empty();
        };
        return undo.flatMap(step -> of(constantFirst ? sum.right() : sum.left())
                .map(inner -> inner.after(value -> number(value).map(step))));
    }

    private Inversion after(java.util.function.Function<Object, Optional<Object>> step) {
        return new Inversion(path, value -> step.apply(value).flatMap(undo));
    }

    private static Optional<BigDecimal> number(Object value) {
        try {
            return Optional.of(new BigDecimal(Spelling.of(value)));
        } catch (NumberFormatException e) {
            return Optional.empty();
        }
    }

    /**
     * What a condition asks of the document, as a predicate of a path. Parts that no predicate can express are left
     * out.
     */
    public static Optional<Term> predicate(Expression condition) {
        return predicate(condition.tree());
    }

    private static Optional<Term> predicate(Expr expr) {
        if (expr instanceof Condition.Junction junction) {
            List<Optional<Term>> parts =
                    junction.parts().stream().map(Inversion::predicate).toList();
            PathOperator operator = junction.decisive() ? PathOperator.OR : PathOperator.AND;
            return junction.decisive() && parts.contains(Optional.<Term>empty())
                    ? Optional.empty()
                    : parts.stream()
                            .flatMap(Optional::stream)
                            .reduce((left, right) -> new Term.Operation(operator, left, right));
        }
        if (expr instanceof Condition.Comparison comparison) {
            if (comparison.accepts().test(0)
                    && !comparison.accepts().test(1)
                    && !comparison.accepts().test(-1)) {
                return equality(comparison.left(), comparison.right())
                        .or(() -> equality(comparison.right(), comparison.left()));
            }
            return Optional.empty();
        }
        if (expr instanceof Condition.In in) {
            return in.candidates().stream()
                    .flatMap(candidate -> equality(in.operand(), candidate).stream())
                    .reduce((left, right) -> new Term.Operation(PathOperator.OR, left, right));
        }
        if (expr instanceof Condition.Not not && not.operand() instanceof Condition.IsNull test) {
            return nodes(test.operand());
        }
        if (expr instanceof Condition.IsNull test) {
            return nodes(test.operand()).map(nodes -> new Term.Call(PathFunction.NOT, List.of(nodes)));
        }
        return expr instanceof Condition.Exists exists
                ? Optional.of(exists.path().term())
                : Optional.empty();
    }

    private static Optional<Term> equality(Expr subject, Expr constant) {
        if (!(constant instanceof Expr.Literal literal) || literal.value() == null) {
            return Optional.empty();
        }
        Object wanted = Objects.requireNonNull(literal.value());
        return of(subject)
                .flatMap(inversion -> inversion
                        .undo()
                        .apply(wanted)
                        .map(value -> new Term.Operation(
                                PathOperator.EQUAL, inversion.path().term(), new Term.Literal(Spelling.of(value)))));
    }

    private static Optional<Term> nodes(Expr operand) {
        return operand instanceof Expr.PathValue value && value.path().selectsNodes()
                ? Optional.of(value.path().term())
                : Optional.empty();
    }
}
