package dev.xshred.engine.importer;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a formula as a native expression with the same meaning. */
final class FormulaWriter {
    private final UnaryOperator<String> pathOfName;

    FormulaWriter(UnaryOperator<String> pathOfName) {
        this.pathOfName = pathOfName;
    }

    String write(Formula formula) {
        if (formula instanceof Formula.Case choice) {
            return choice(choice);
        }
        if (formula instanceof Formula.Junction junction) {
            return junction.tests().stream()
                    .map(test -> test instanceof Formula.Junction ? "(" + write(test) + ")" : write(test))
                    .collect(Collectors.joining(" " + junction.word() + " "));
        }
        if (formula instanceof Formula.Comparison comparison) {
            return comparison(comparison);
        }
        if (formula instanceof Formula.Blank blank) {
            return operand(blank.operand()) + (blank.negated() ? " IS NOT EMPTY" : " IS EMPTY");
        }
        if (formula instanceof Formula.Like like) {
            return (like.matchesBlank() ? orBlank(like.operand()) : operand(like.operand())) + " ILIKE "
                    + ExpressionText.text(like.pattern());
        }
        return formula instanceof Formula.Calculation calculation ? calculation(calculation) : term(formula);
    }

    private String term(Formula formula) {
        if (formula instanceof Formula.Name name) {
            return ExpressionText.path(pathOfName.apply(name.name()));
        }
        if (formula instanceof Formula.Text text) {
            return ExpressionText.text(text.text());
        }
        if (formula instanceof Formula.Numeral numeral) {
            return numeral.value().toPlainString();
        }
        if (formula instanceof Formula.Moment moment) {
            return (moment.spelled().contains("T") ? "TIMESTAMP " : "DATE ") + ExpressionText.text(moment.spelled());
        }
        if (formula instanceof Formula.AsDate date) {
            return "CAST(" + term(date.name()) + " AS timestamp)";
        }
        if (formula instanceof Formula.Negative negative) {
            return "-" + operand(negative.operand());
        }
        if (formula instanceof Formula.AddDays add) {
            boolean mayBeBlank = add.count().all().anyMatch(Formula.Name.class::isInstance);
            return "DATEADD(day, "
                    + (mayBeBlank ? "COALESCE(TRUNC(" + write(add.count()) + "), 0)" : whole(add.count())) + ", "
                    + write(add.date() instanceof Formula.AsDate date ? date.name() : add.date()) + ")";
        }
        return "NULL";
    }

    /** The extractor drops the fraction of a count of days. */
    private String whole(Formula count) {
        String written = write(count);
        return written.matches("-?\\d+") ? written : "TRUNC(" + written + ")";
    }

    private String choice(Formula.Case choice) {
        return choice.whens().stream()
                        .map(when -> " WHEN " + write(when.condition()) + " THEN " + write(when.result()))
                        .collect(Collectors.joining("", "CASE", ""))
                + (choice.otherwise() instanceof Formula.Null ? "" : " ELSE " + write(choice.otherwise())) + " END";
    }

    /** Against a text, the extractor takes an absent attribute for an empty one. Against a number or date, it is null. */
    private String comparison(Formula.Comparison test) {
        String operator = " " + test.operator() + " ";
        if (test.left() instanceof Formula.Name && test.right() instanceof Formula.Text text) {
            if (text.text().isEmpty() && List.of("=", "<>").contains(test.operator())) {
                return write(new Formula.Blank(test.left(), test.operator().equals("<>")));
            }
            boolean holdsForBlank = test.operator().contains(text.text().isEmpty() ? "=" : "<");
            return (holdsForBlank ? orBlank(test.left()) : write(test.left())) + operator + write(text);
        }
        if (Stream.of(test.left(), test.right())
                .allMatch(side -> side instanceof Formula.Name || side instanceof Formula.Text)) {
            return orBlank(test.left()) + operator + orBlank(test.right());
        }
        return operand(test.left()) + operator + operand(test.right());
    }

    private String orBlank(Formula formula) {
        return formula instanceof Formula.Text ? write(formula) : "COALESCE(" + write(formula) + ", '')";
    }

    private String calculation(Formula.Calculation calculation) {
        String left = operand(calculation.left());
        Formula right = calculation.right();
        return switch (calculation.operator()) {
            case "**" -> "POWER(" + left + ", " + write(right) + ")";
            case "//" -> "FLOOR(" + left + " / " + divisor(right) + ")";
            case "/" -> left + " / " + divisor(right);
            default -> left + " " + calculation.operator() + " " + operand(right);
        };
    }

    /** Division by zero gives null. */
    private String divisor(Formula divisor) {
        return divisor instanceof Formula.Numeral numeral && numeral.value().signum() != 0
                ? write(divisor)
                : "NULLIF(" + write(divisor) + ", 0)";
    }

    private String operand(Formula formula) {
        boolean closed = formula.parts().isEmpty()
                || formula instanceof Formula.AsDate
                || formula instanceof Formula.AddDays
                || formula instanceof Formula.Case;
        return closed ? write(formula) : "(" + write(formula) + ")";
    }
}
