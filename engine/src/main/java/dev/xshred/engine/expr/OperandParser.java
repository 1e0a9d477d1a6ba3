package dev.xshred.engine.expr;

import dev.xshred.engine.api.ExpressionFunction;
import dev.xshred.engine.expr.Tokens.Kind;
import dev.xshred.engine.expr.Tokens.Token;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.TypeNames;
import dev.xshred.engine.path.Anchor;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.engine.syntax.SyntaxError;
import dev.xshred.engine.value.Lookup;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Parses what stands between operators: literals, paths, columns, CASE and calls. */
final class OperandParser {
    private static final Set<String> KEYWORDS = Set.of(
            "AND", "OR", "NOT", "WHEN", "THEN", "ELSE", "END", "IS", "IN", "BETWEEN", "LIKE", "ILIKE", "ESCAPE", "AS",
            "FROM", "FOR");
    private static final List<String> SPECIAL_FORMS =
            List.of("CAST", "TRY_CAST", "COALESCE", "LOOKUP", "EXISTS", "REGEXP_LIKE", "REGEXP_REPLACE");

    private final Tokens in;
    private final References references;
    private final ExpressionParser operators;

    OperandParser(Tokens in, References references, ExpressionParser operators) {
        this.in = in;
        this.references = references;
        this.operators = operators;
    }

    Expr operand() {
        if (in.take("(")) {
            return closed(operators.expression());
        }
        return switch (in.peek().kind()) {
            case NUMBER -> number(in.take());
            case TEXT -> new Expr.Literal(in.take().text());
            case PATH -> references.valueOf(references.path(in.take()));
            case QUOTED_NAME -> references.column(in.take());
            case WORD -> word();
            case SYMBOL, END -> throw in.expected("a value");
        };
    }

    private static Expr number(Token digits) {
        if (digits.text().length() > Operands.MOST_DIGITS) {
            throw new SyntaxError("a number of more than " + Operands.MOST_DIGITS + " digits", digits.offset());
        }
        return new Expr.Literal(new BigDecimal(digits.text()));
    }

    private Expr word() {
        String word = in.peek().text().toUpperCase(Locale.ROOT);
        if (KEYWORDS.contains(word)) {
            throw in.expected("a value");
        }
        Token token = in.take();
        return switch (word) {
            case "NULL" -> Expr.Literal.NULL;
            case "TRUE", "FALSE" -> new Expr.Literal(word.equals("TRUE"));
            case "CASE" -> cases();
            default -> {
                if ((word.equals("DATE") || word.equals("TIMESTAMP"))
                        && in.peek().kind() == Kind.TEXT) {
                    yield new Expr.Cast(checked(Function.Parameter.TIME, this::operand), TypeNames.parse(word), false);
                }
                yield in.take("(") ? call(word, token) : references.column(token);
            }
        };
    }

    private Expr cases() {
        Expr subject = in.peek().is("WHEN") ? null : operators.expression();
        List<Expr.When> whens = new ArrayList<>();
        in.require("WHEN");
        do {
            Expr condition = subject == null
                    ? operators.truth(operators::expression)
                    : new Condition.Comparison(ExpressionParser.EQUAL, subject, operators.expression());
            in.require("THEN");
            whens.add(new Expr.When(condition, operators.expression()));
        } while (in.take("WHEN"));
        Expr otherwise = in.take("ELSE") ? operators.expression() : Expr.Literal.NULL;
        in.require("END");
        return new Expr.Case(List.copyOf(whens), otherwise);
    }

    private Expr call(String name, Token token) {
        return switch (name) {
            case "CAST", "TRY_CAST" -> cast(name.equals("TRY_CAST"));
            case "COALESCE" -> new Expr.Coalesce(operators.list());
            case "LOOKUP" -> lookUp();
            case "REGEXP_LIKE", "REGEXP_REPLACE" -> regex(name.equals("REGEXP_REPLACE"));
            case "EXISTS" -> {
                Path path = nodes();
                references.forEachNodeOf(path, () -> Expr.Literal.NULL);
                yield closed(new Condition.Exists(path));
            }
            case "COUNT", "SUM", "AVG", "MIN", "MAX", "STRING_AGG" -> aggregate(Aggregate.valueOf(name));
            default -> function(name, token);
        };
    }

    private Expr cast(boolean nullIfInvalid) {
        Expr operand = operators.expression();
        in.require("AS");
        Token name = in.require(Kind.WORD, "a type");
        StringBuilder spelling = new StringBuilder(name.text());
        if (in.take("(")) {
            spelling.append('(').append(in.require(Kind.NUMBER, "a number").text());
            if (in.take(",")) {
                spelling.append(',').append(in.require(Kind.NUMBER, "a number").text());
            }
            in.require(")");
            spelling.append(')');
        }
        ColumnType type;
        try {
            type = TypeNames.parse(spelling.toString());
        } catch (IllegalArgumentException e) {
            throw new SyntaxError(String.valueOf(e.getMessage()), name.offset());
        }
        return closed(new Expr.Cast(operand, type, nullIfInvalid));
    }

    private Expr lookUp() {
        Lookup lookup = references.lookup(in.require(Kind.TEXT, "the name of a lookup in quotes"));
        in.require(",");
        Expr code = operators.expression();
        return closed(new Expr.LookedUp(lookup, code, in.take(",") ? operators.expression() : null));
    }

    private Expr regex(boolean replaces) {
        Expr text = operators.expression();
        in.require(",");
        Token pattern = in.require(Kind.TEXT, "a pattern in quotes");
        Token replacement = replaces && in.take(",") ? in.require(Kind.TEXT, "a replacement in quotes") : null;
        if (replaces && replacement == null) {
            throw in.expected("a replacement");
        }
        Regex regex = new Regex(pattern, in.take(",") ? in.require(Kind.TEXT, "flags in quotes") : null);
        return closed(new Expr.Call(replacement == null ? regex.like() : regex.replace(replacement), List.of(text)));
    }

    private Expr aggregate(Aggregate aggregate) {
        Path path = nodes();
        Expr separator = Expr.Literal.NULL;
        References.Mark mark = references.mark();
        if (aggregate == Aggregate.STRING_AGG) {
            in.require(",");
            separator = operators.expression();
        }
        Anchor ofSeparator = references.anchorSince(mark);
        int start = in.peek().offset();
        References.Inside each = references.forEachNodeOf(path, () -> {
            if (in.take(",")) {
                return operators.expression();
            }
            // Counting needs no text, which may be most of the document.
            return aggregate == Aggregate.COUNT ? new Expr.Literal(true) : references.valueOf(Path.HERE);
        });
        Anchor inside = each.anchor().and(ofSeparator.isProbe() ? ofSeparator : Anchor.ROW);
        int weight = Expr.weight(in.peek().offset() - start);
        return closed(new Expr.OverPath(aggregate, path, each.expr(), separator, inside, weight));
    }

    private Path nodes() {
        Token token = in.require(Kind.PATH, "a path in braces");
        Path path = references.path(token);
        if (!path.selectsNodes()) {
            throw new SyntaxError("this path gives one value, not nodes", token.offset());
        }
        return path;
    }

    private static Function added(String name, Token token) {
        Map<String, List<ExpressionFunction>> added;
        try {
            added = AddedFunctions.load();
        } catch (ServiceConfigurationError e) {
            throw new SyntaxError("a jar's function cannot be loaded: " + e.getMessage(), token.offset());
        }
        List<ExpressionFunction> named = added.getOrDefault(name, List.of());
        if (named.isEmpty()) {
            Set<String> known = new TreeSet<>(Function.BY_NAME.keySet());
            known.addAll(SPECIAL_FORMS);
            known.addAll(added.keySet());
            Arrays.stream(Aggregate.values()).forEach(aggregate -> known.add(aggregate.name()));
            throw new SyntaxError("unknown function " + token.text() + Nearest.hint(name, known), token.offset());
        }
        if (named.size() > 1 || named.get(0).parameters().isEmpty()) {
            throw new SyntaxError(
                    name + " must be defined by one jar only, and with at least one parameter", token.offset());
        }
        return AddedFunctions.adapted(named.get(0));
    }

    private Expr function(String name, Token token) {
        Function function = Function.BY_NAME.containsKey(name) ? Function.BY_NAME.get(name) : added(name, token);
        List<Expr> arguments = new ArrayList<>();
        if (name.equals("POSITION")) {
            arguments.add(operators.concatenation());
            in.require("IN");
        }
        boolean takesKeywords = name.equals("SUBSTRING") || name.equals("EXTRACT");
        do {
            arguments.add(argument(function.parameter(arguments.size())));
        } while (in.take(",") || (takesKeywords && (in.take("FROM") || in.take("FOR"))));
        if (arguments.size() < function.least() || arguments.size() > function.most()) {
            throw new SyntaxError(name + " does not take " + arguments.size() + " arguments", token.offset());
        }
        return closed(new Expr.Call(function, List.copyOf(arguments)));
    }

    private Expr argument(Function.Parameter parameter) {
        return parameter == Function.Parameter.UNIT ? unit() : checked(parameter, operators::expression);
    }

    private Expr checked(Function.Parameter parameter, Supplier<Expr> parser) {
        Token first = in.peek();
        Expr argument = parser.get();
        if (!references.canBe(parameter, argument)) {
            throw new SyntaxError(
                    "this is not a " + (parameter == Function.Parameter.TIME ? "date" : "number") + " with one meaning",
                    first.offset());
        }
        return argument;
    }

    private Expr unit() {
        for (TimeUnit unit : TimeUnit.values()) {
            if (in.peek().kind() != Kind.PATH && in.peek().text().equalsIgnoreCase(unit.name())) {
                in.take();
                return new Expr.Literal(unit);
            }
        }
        throw in.expected("one of " + Arrays.toString(TimeUnit.values()).toLowerCase(Locale.ROOT));
    }

    private Expr closed(Expr expr) {
        in.require(")");
        return expr;
    }
}
