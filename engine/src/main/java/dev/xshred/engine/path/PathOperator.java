package dev.xshred.engine.path;

import static dev.xshred.engine.path.Coercions.number;
import static dev.xshred.engine.path.Coercions.truth;

import dev.xshred.engine.cost.Allowance;

/** XPath's operators. A longer symbol comes before its prefix, since the parser tries them in this order. */
public enum PathOperator {
    OR("or", 0),
    AND("and", 1),
    EQUAL("=", 2),
    NOT_EQUAL("!=", 2),
    AT_MOST("<=", 3),
    AT_LEAST(">=", 3),
    LESS("<", 3),
    GREATER(">", 3),
    PLUS("+", 4),
    MINUS("-", 4),
    MOD("mod", 5);

    final String symbol;
    final int precedence;

    PathOperator(String symbol, int precedence) {
        this.symbol = symbol;
        this.precedence = precedence;
    }

    boolean isArithmetic() {
        return precedence >= PLUS.precedence;
    }

    public boolean isLogical() {
        return this == OR || this == AND;
    }

    Object apply(Term left, Term right, Term.Focus focus) {
        Allowance allowance = focus.node().allowance();
        allowance.spend(1);
        Object first = left.evaluate(focus);
        return switch (this) {
            case OR -> truth(first) || truth(right.evaluate(focus));
            case AND -> truth(first) && truth(right.evaluate(focus));
            case PLUS -> number(first, allowance) + number(right.evaluate(focus), allowance);
            case MINUS -> number(first, allowance) - number(right.evaluate(focus), allowance);
            case MOD -> number(first, allowance) % number(right.evaluate(focus), allowance);
            default -> new Comparing(this, allowance).holds(first, right.evaluate(focus));
        };
    }
}
