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

/** What the values that one column refused have in common. */
final class Misfits {
    private static final int MOST_SAMPLES = 20;
    private static final int LONGEST_EXCERPT = 80;
    private static final Notation POINT = new Notation(Locale.US, List.of(), null);
    private static final Notation COMMA = new Notation(Locale.GERMANY, List.of(), null);

    /** The codes of the findings. */
    final Set<String> codes = new HashSet<>();

    /** The first few that differ. */
    final Set<String> samples = new LinkedHashSet<>();

    int longest;
    int wholeDigits;
    int scale;

    /** Gives whether this one showed anything new, which makes its document worth trying a change on. */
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

    /** A value that does not read may also be too wide, which shows only once it is cleaned or has a locale. */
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
                // Read that way, it has no digits to make room for.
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
            // It stays as the steps before left it.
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
