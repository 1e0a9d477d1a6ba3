package dev.xshred.engine.expr;

import dev.xshred.engine.expr.Tokens.Kind;
import dev.xshred.engine.expr.Tokens.Token;
import dev.xshred.engine.path.Anchor;
import dev.xshred.engine.syntax.Depth;
import dev.xshred.engine.syntax.SyntaxError;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/** Parses operators, with SQL's precedence. {@link OperandParser} parses what stands between them. */
final class ExpressionParser {
    static final IntPredicate EQUAL = order -> order == 0;

    private static final Map<String, IntPredicate> COMPARISONS = Map.of(
            "=", EQUAL,
            "<>", EQUAL.negate(),
            "!=", EQUAL.negate(),
            "<", order -> order < 0,
            "<=", order -> order <= 0,
            ">", order -> order > 0,
            ">=", order -> order >= 0);
    private static final Map<String, Arithmetic> SUMS = Map.of("+", Arithmetic.PLUS, "-", Arithmetic.MINUS);
    private static final Map<String, Arithmetic> PRODUCTS =
            Map.of("*", Arithmetic.TIMES, "/", Arithmetic.DIVIDE, "%", Arithmetic.REMAINDER);

    private final Tokens in;
    private final References references;
    private final OperandParser operands;
    private final Depth depth = new Depth();

    private ExpressionParser(String text, ExpressionNames names, boolean shares) {
        this.in = new Tokens(text);
        this.references = new References(names, shares);
        this.operands = new OperandParser(in, references, this);
    }

    /** @param rule what the whole text must be */
    static Expression parse(
            String text, ExpressionNames names, java.util.function.Function<ExpressionParser, Expr> rule) {
        ExpressionParser sharing = new ExpressionParser(text, names, true);
        Expr tree = rule.apply(sharing);
        sharing.in.require(Kind.END, "an operator or the end");
        return sharing.references.expression(text, tree, rule.apply(new ExpressionParser(text, names, false)));
    }

    Expr expression() {
        return junction("OR", () -> junction("AND", this::negation));
    }

    /** Parses something that must be true or false. */
    Expr truth(Supplier<Expr> parser) {
        int start = in.peek().offset();
        return checkTruth(parser.get(), start);
    }

    private static Expr checkTruth(Expr expr, int start) {
        if (expr.bare() instanceof Expr.Calculation
                || (expr instanceof Expr.Literal literal
                        && literal.value() != null
                        && !(literal.value() instanceof Boolean))) {
            throw new SyntaxError("this gives a value where a condition is needed", start);
        }
        return expr;
    }

    private Expr nested(Supplier<Expr> parser) {
        return depth.nested(in.peek().offset(), parser);
    }

    private Expr junction(String keyword, Supplier<Expr> part) {
        int start = in.peek().offset();
        References.Mark mark = references.mark();
        Expr first = part.get();
        if (!in.peek().is(keyword)) {
            return first;
        }
        List<Expr> parts = new ArrayList<>(List.of(checkTruth(first, start)));
        while (in.take(keyword)) {
            parts.add(truth(part));
        }
        return references.shared(mark, new Condition.Junction(keyword.equals("OR"), List.copyOf(parts)));
    }

    private Expr negation() {
        return in.take("NOT") ? new Condition.Not(truth(() -> nested(this::negation))) : nullTest();
    }

    private Expr nullTest() {
        References.Mark mark = references.mark();
        Expr operand = comparison();
        while (in.take("IS")) {
            depth.chained(in.peek().offset());
            boolean negated = in.take("NOT");
            if (in.take("NULL")) {
                operand = new Condition.IsNull(operand);
            } else if (in.take("EMPTY")) {
                operand = new Condition.IsEmpty(operand);
            } else {
                throw in.expected("NULL or EMPTY");
            }
            operand = references.shared(mark, negated ? new Condition.Not(operand) : operand);
        }
        return operand;
    }

    private Expr comparison() {
        References.Mark mark = references.mark();
        Expr left = membership();
        IntPredicate accepts =
                in.peek().kind() == Kind.SYMBOL ? COMPARISONS.get(in.peek().text()) : null;
        if (accepts == null) {
            return left;
        }
        boolean isEquality = in.take().is("=");
        Anchor ofLeft = references.anchorSince(mark);
        References.Mark middle = references.mark();
        Expr right = membership();
        Expr comparison = new Condition.Comparison(accepts, left, right);
        if (isEquality) {
            Anchor ofRight = references.anchorSince(middle);
            references.noteJoin(comparison, left, ofLeft, right, ofRight);
            references.noteJoin(comparison, right, ofRight, left, ofLeft);
        }
        return references.shared(mark, comparison);
    }

    private Expr membership() {
        References.Mark mark = references.mark();
        Expr operand = concatenation();
        boolean negated = in.take("NOT");
        Expr test;
        if (in.take("IN")) {
            in.require("(");
            test = nested(() -> new Condition.In(operand, list()));
        } else if (in.take("BETWEEN")) {
            Expr least = concatenation();
            in.require("AND");
            test = new Condition.Between(operand, least, concatenation());
        } else if (in.peek().is("LIKE") || in.peek().is("ILIKE")) {
            boolean anyCase = in.take().is("ILIKE");
            test = new Condition.Like(operand, concatenation(), new LikePattern.Options(escape(), anyCase));
        } else if (negated) {
            throw in.expected("IN, BETWEEN or LIKE");
        } else {
            return operand;
        }
        return references.shared(mark, negated ? new Condition.Not(test) : test);
    }

    /** Expressions between commas, and the closing parenthesis. */
    List<Expr> list() {
        List<Expr> items = new ArrayList<>();
        do {
            items.add(expression());
        } while (in.take(","));
        in.require(")");
        return List.copyOf(items);
    }

    private int escape() {
        if (!in.take("ESCAPE")) {
            return LikePattern.Options.NO_ESCAPE;
        }
        Token escape = in.require(Kind.TEXT, "one character in quotes");
        if (escape.text().codePoints().count() != 1) {
            throw new SyntaxError("ESCAPE takes one character", escape.offset());
        }
        return escape.text().codePointAt(0);
    }

    Expr concatenation() {
        References.Mark mark = references.mark();
        Expr left = sum();
        while (in.take("||")) {
            depth.chained(in.peek().offset());
            left = references.shared(mark, new Expr.Call(TextFunctions.JOIN, List.of(left, sum())));
        }
        return left;
    }

    private Expr sum() {
        return calculation(SUMS, () -> calculation(PRODUCTS, this::signed));
    }

    private Expr calculation(Map<String, Arithmetic> operators, Supplier<Expr> operand) {
        References.Mark mark = references.mark();
        Expr left = operand.get();
        while (in.peek().kind() == Kind.SYMBOL) {
            Token symbol = in.peek();
            Arithmetic operator = operators.get(symbol.text());
            if (operator == null) {
                break;
            }
            in.take();
            depth.chained(in.peek().offset());
            left = references.shared(mark, calculate(operator, left, operand.get(), symbol));
        }
        return left;
    }

    private Expr signed() {
        Token sign = in.peek();
        if (!in.take("-") && !in.take("+")) {
            References.Mark mark = references.mark();
            return references.shared(mark, nested(operands::operand));
        }
        return calculate(
                sign.is("-") ? Arithmetic.MINUS : Arithmetic.PLUS,
                new Expr.Literal(BigDecimal.ZERO),
                nested(this::signed),
                sign);
    }

    private Expr calculate(Arithmetic operator, Expr left, Expr right, Token symbol) {
        for (Expr side : List.of(left, right)) {
            if (side.bare() instanceof Condition || !references.canBe(Function.Parameter.NUMBER, side)) {
                throw new SyntaxError(
                        symbol.text() + " needs numbers; || joins texts, and DATEADD moves dates", symbol.offset());
            }
        }
        return new Expr.Calculation(operator, left, right);
    }
}
