package dev.xshred.engine.importer;

import dev.xshred.engine.importer.OldMapping.Step;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Notes where an expression now means something different than it did in the extractor, or looks like a mistake. */
final class FormulaReview {
    private static final Pattern REGULAR_EXPRESSION = Pattern.compile("[.*+?^$|\\\\()\\[\\]{}]");
    private static final Formula TWELVE = new Formula.Numeral(BigDecimal.valueOf(12));

    private FormulaReview() {}

    static void of(Formula formula, OldMapping mapping, Notes notes) {
        String place = mapping.place();
        if (!mapping.has(Step.CALCULATED)) {
            notes.mended(place, "the expression runs; the extractor skipped it, because calculated_field is missing");
        }
        formula.all().forEach(part -> differenceIn(part).ifPresent(text -> notes.mended(place, text)));
        if (formula.all().anyMatch(FormulaReview::addsNames)) {
            notes.suspicious(place, "the sum is null if any one of its attributes is blank");
        }
        if (mapping.column().toLowerCase(Locale.ROOT).contains("monthly")
                && formula instanceof Formula.Case choice
                && choice.whens().stream().anyMatch(FormulaReview::makesAYearOfAMonth)) {
            notes.suspicious(place, "a monthly amount is multiplied by 12, though the column is monthly too");
        }
    }

    private static Optional<String> differenceIn(Formula part) {
        if (part instanceof Formula.Comparison test && test.right() instanceof Formula.Numeral) {
            return Optional.of("a number in a condition is a number; the extractor took it for an empty text");
        }
        if (part instanceof Formula.Comparison test && test.right() instanceof Formula.Moment) {
            return Optional.of("dates compare as dates, in any format");
        }
        if (part instanceof Formula.AddDays) {
            return Optional.of("DATEADD keeps the time of day");
        }
        if (part instanceof Formula.Like like
                && REGULAR_EXPRESSION.matcher(like.pattern()).find()) {
            return Optional.of("only % and _ are special in LIKE; the extractor read a regular expression");
        }
        if (part instanceof Formula.Junction junction
                && junction.tests().stream().anyMatch(Formula.Junction.class::isInstance)) {
            return Optional.of("AND, OR and parentheses group as in SQL; the extractor could not mix them");
        }
        if (part instanceof Formula.Junction junction && junction.all().anyMatch(FormulaReview::hasLowerCase)) {
            return Optional.of("a text keeps its case beside AND and OR; the extractor made it upper case");
        }
        return Optional.empty();
    }

    private static boolean hasLowerCase(Formula part) {
        return part instanceof Formula.Text text && text.text().chars().anyMatch(Character::isLowerCase);
    }

    private static boolean addsNames(Formula part) {
        return part instanceof Formula.Calculation sum
                && sum.operator().equals("+")
                && sum.parts().stream().allMatch(side -> side.all().anyMatch(Formula.Name.class::isInstance));
    }

    private static boolean makesAYearOfAMonth(Formula.When when) {
        return when.result() instanceof Formula.Calculation product
                && product.operator().equals("*")
                && product.parts().contains(TWELVE)
                && when.condition()
                        .all()
                        .anyMatch(part -> part instanceof Formula.Text text
                                && text.text().toLowerCase(Locale.ROOT).startsWith("month"));
    }
}
