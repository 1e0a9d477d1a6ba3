package dev.xshred.authoring.check;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Notation;
import dev.xshred.engine.value.Texts;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Summarises the values that one column rejected. */
final class Misfits {
    private static final int MOST_SAMPLES = 20;
    private static final int LONGEST_EXCERPT = 80;
    private static final Notation POINT = new Notation(Locale.US, List.of(), null);
    private static final Notation COMMA = new Notation(Locale.GERMANY, List.of(), null);

    /** The codes of the findings. */
    final Set<String> codes = new HashSet<>();

    /** The first few distinct values. */
    final Set<String> samples = new LinkedHashSet<>();

    int longest;
    int wholeDigits;
    int scale;

    /** Returns whether the finding added new information, in which case its document is worth testing edits on. */
    boolean add(Finding finding, ColumnMapping column) {
        int before = codes.size() + samples.size() + longest + wholeDigits + scale;
        codes.add(finding.code());
        String text = finding.value() == null ? "" : cleaned(finding.value(), column);
        longest = Math.max(
                longest,
                finding.value() == null
                        ? 0
                        : Math.max(text.length(), finding.value().length()));
        if (samples.size() < MOST_SAMPLES && !text.isEmpty() && text.length() <= LONGEST_EXCERPT) {
            samples.add(text);
        }
        ColumnType.Kind kind = column.column().type().kind();
        if (kind.isInteger() || kind == ColumnType.Kind.DECIMAL) {
            makeRoom(text, column.conversion().notation());
        }
        return codes.size() + samples.size() + longest + wholeDigits + scale > before;
    }

    /**
     * An unparsable number may also be too wide, which shows only after cleaning it or parsing it in another locale.
     */
    private void makeRoom(String text, Notation own) {
        for (Notation notation : List.of(own, POINT, COMMA)) {
            try {
                String digits = isNumber(text, notation) ? text : Cleaning.NUMBER.apply(text);
                BigDecimal number = notation.number(digits).stripTrailingZeros();
                wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
                scale = Math.max(scale, number.scale());
                if (notation.equals(own)) {
                    return;
                }
            } catch (InvalidValue notANumber) {
                // It is not a number in this notation, so it does not affect the width.
            }
        }
    }

    private static boolean isNumber(String text, Notation notation) {
        try {
            notation.number(text);
            return true;
        } catch (InvalidValue notANumber) {
            return false;
        }
    }

    static String cleaned(String written, ColumnMapping column) {
        String text = Texts.trim(written);
        try {
            for (Cleaning step : column.cleaning()) {
                text = step.apply(text);
            }
        } catch (InvalidValue fault) {
            // Keep the result of the steps that succeeded.
        }
        return text;
    }

    static String excerpt(String value) {
        String text = Texts.trim(value);
        return text.codePointCount(0, text.length()) > LONGEST_EXCERPT
                ? Fitting.truncate(text, LONGEST_EXCERPT) + "…"
                : text;
    }
}
