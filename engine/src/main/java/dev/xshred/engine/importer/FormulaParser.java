package dev.xshred.engine.importer;

import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.syntax.SyntaxError;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.value.Texts;
import java.math.BigDecimal;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Parses the extractor's expressions, with SQL's precedence for conditions and Python's for arithmetic. */
final class FormulaParser {
    private static final Set<String> KEYWORDS = Set.of("WHEN", "THEN", "ELSE", "END", "AND", "OR", "IS", "NOT", "LIKE");
    private static final int MOST_DEPTH = 60;

    private final FormulaTokens in;
    private int depth;

    private FormulaParser(String text) {
        this.in = new FormulaTokens(text);
    }

    /** Throws {@link ContractException} with the position of the error. */
    static Formula parse(OldMapping mapping) {
        try {
            FormulaParser parser = new FormulaParser(mapping.expression());
            Formula formula = parser.either();
            if (parser.in.peek().kind() != FormulaTokens.Kind.END) {
                throw parser.in.expected("an operator or the end");
            }
            return formula;
        } catch (SyntaxError error) {
            throw mapping.wrong("expression: " + error.getMessage());
        }
    }

    private Formula either() {
        return junction("OR", () -> junction("AND", this::test));
    }

    private Formula junction(String word, Supplier<Formula> part) {
        List<Formula> parts = new ArrayList<>();
        do {
            parts.add(part.get());
        } while (in.skip(word));
        return parts.size() == 1 ? parts.get(0) : new Formula.Junction(word, List.copyOf(parts));
    }

    private Formula test() {
        Formula left = sum();
        if (in.skip("IS")) {
            boolean negated = in.skip("NOT");
            if (in.take("EMPTY", "NULL").isEmpty()) {
                throw in.expected("EMPTY or NULL");
            }
            return new Formula.Blank(left, negated);
        }
        if (in.skip("LIKE")) {
            if (in.peek().kind() != FormulaTokens.Kind.TEXT) {
                throw in.expected("a pattern in quotes");
            }
            return new Formula.Like(left, unquoted(in.take()));
        }
        Optional<String> operator = in.take("!=", "<>", "<=", ">=", "=", "<", ">");
        return operator.isEmpty() ? left : comparison(operator.get().replace("!=", "<>"), left, sum());
    }

    /** A date in quotes is a date where order matters, so that the other side must be one too. */
    private static Formula comparison(String operator, Formula left, Formula right) {
        if (right instanceof Formula.Text text && !List.of("=", "<>").contains(operator) && !isNumber(text.text())) {
            return new Formula.Comparison(operator, left, moment(text.text()).orElse(right));
        }
        return new Formula.Comparison(operator, left, right);
    }

    private static boolean isNumber(String text) {
        try {
            return Types.NOTATION.number(text) != null;
        } catch (InvalidValue e) {
            return false;
        }
    }

    private static Optional<Formula> moment(String text) {
        try {
            Temporal time = Types.NOTATION.time(text.strip());
            return time.isSupported(ChronoField.YEAR)
                    ? Optional.of(new Formula.Moment(Spelling.of(time)))
                    : Optional.empty();
        } catch (InvalidValue e) {
            return Optional.empty();
        }
    }

    private Formula sum() {
        return fromTheLeft(() -> fromTheLeft(this::signed, "*", "//", "/"), "+", "-");
    }

    private Formula fromTheLeft(Supplier<Formula> operand, String... operators) {
        int before = depth;
        Formula left = operand.get();
        for (Optional<String> operator = in.take(operators); operator.isPresent(); operator = in.take(operators)) {
            descend();
            left = new Formula.Calculation(operator.get(), left, operand.get());
        }
        depth = before;
        return left;
    }

    private Formula signed() {
        descend();
        Formula formula;
        if (in.skip("-")) {
            formula = new Formula.Negative(signed());
        } else if (in.skip("+")) {
            formula = signed();
        } else {
            Formula base = operand();
            formula = in.skip("**") ? new Formula.Calculation("**", base, signed()) : base;
        }
        depth--;
        return formula;
    }

    private void descend() {
        if (++depth > MOST_DEPTH) {
            throw new SyntaxError(
                    "nested more than " + MOST_DEPTH + " deep", in.peek().offset());
        }
    }

    private Formula operand() {
        if (in.skip("(")) {
            return closed(either());
        }
        if (in.skip("CASE")) {
            return choice();
        }
        FormulaTokens.Token token = in.peek();
        if (token.kind() == FormulaTokens.Kind.NUMBER) {
            return new Formula.Numeral(new BigDecimal(in.take().text()));
        }
        if (token.kind() == FormulaTokens.Kind.TEXT) {
            return new Formula.Text(unquoted(in.take()));
        }
        if (token.kind() != FormulaTokens.Kind.NAME
                || KEYWORDS.contains(token.text().toUpperCase(Locale.ROOT))) {
            throw in.expected("a name, a number or a text");
        }
        in.take();
        if (in.skip("(")) {
            return closed(call(token));
        }
        return token.text().equalsIgnoreCase("NULL") ? new Formula.Null() : new Formula.Name(token.text());
    }

    private Formula call(FormulaTokens.Token function) {
        if (function.text().equalsIgnoreCase("DATE")) {
            return date();
        }
        if (!function.text().equalsIgnoreCase("DATEADD")) {
            throw new SyntaxError("the extractor has no function " + function.text(), function.offset());
        }
        in.require("day");
        in.require(",");
        Formula count = sum();
        in.require(",");
        return new Formula.AddDays(count, sum());
    }

    private Formula date() {
        int offset = in.peek().offset();
        Formula argument = signed();
        if (argument instanceof Formula.Name name) {
            return new Formula.AsDate(name);
        }
        return (argument instanceof Formula.Text text ? moment(text.text()) : Optional.<Formula>empty())
                .orElseThrow(() -> new SyntaxError("DATE takes a name, or a date in quotes", offset));
    }

    private Formula choice() {
        List<Formula.When> whens = new ArrayList<>();
        in.require("WHEN");
        do {
            Formula condition = either();
            in.require("THEN");
            whens.add(new Formula.When(condition, result()));
        } while (in.skip("WHEN"));
        Formula otherwise = in.skip("ELSE") ? result() : new Formula.Null();
        in.require("END");
        return new Formula.Case(List.copyOf(whens), otherwise);
    }

    private Formula result() {
        Formula result = sum();
        return result instanceof Formula.Text text ? new Formula.Text(Texts.trim(text.text())) : result;
    }

    private Formula closed(Formula inside) {
        in.require(")");
        return inside;
    }

    private static String unquoted(FormulaTokens.Token token) {
        return token.text().substring(1, token.text().length() - 1);
    }
}
