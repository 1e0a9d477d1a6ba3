package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;
import java.math.BigDecimal;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads numbers exactly: as the locale writes them, as XML Schema does, or in any unambiguous format. */
final class NumberReader {
    /** Bounds the work that one value can cause: {@code 1e999999999} would take minutes to write out. */
    private static final int MOST_DIGITS = 2_000;

    private static final int DIGITS_IN_A_LONG = 18;
    private static final char NO_LOCALE = 0;

    private final char localPoint;

    NumberReader(@Nullable Locale locale) {
        localPoint = locale == null
                ? NO_LOCALE
                : DecimalFormatSymbols.getInstance(locale).getDecimalSeparator() == ',' ? ',' : '.';
    }

    BigDecimal read(String text) {
        BigDecimal plain = plain(text);
        return plain != null ? plain : spelled(text);
    }

    /** The number if the text is a few digits and nothing else, which mean the same in every locale. Otherwise -1. */
    static long digitsAlone(String text) {
        if (text.isEmpty() || text.length() > DIGITS_IN_A_LONG) {
            return -1;
        }
        long number = 0;
        for (int i = 0; i < text.length(); i++) {
            if (!Texts.isDigit(text.charAt(i))) {
                return -1;
            }
            number = number * 10 + (text.charAt(i) - '0');
        }
        return number;
    }

    /** The common case, without allocation: a sign, digits and a point that no locale reads otherwise. */
    private @Nullable BigDecimal plain(String text) {
        int length = text.length();
        if (length == 0 || length > DIGITS_IN_A_LONG) {
            return null;
        }
        boolean negative = text.charAt(0) == '-';
        long unscaled = 0;
        int digits = 0;
        int point = -1;
        for (int i = negative ? 1 : 0; i < length; i++) {
            char c = text.charAt(i);
            if (Texts.isDigit(c)) {
                unscaled = unscaled * 10 + (c - '0');
                digits++;
            } else if (c == '.' && point < 0 && localPoint != ',') {
                point = i;
            } else {
                return null;
            }
        }
        return digits == 0
                ? null
                : BigDecimal.valueOf(negative ? -unscaled : unscaled, point < 0 ? 0 : length - point - 1);
    }

    private BigDecimal spelled(String text) {
        if (text.length() > MOST_DIGITS) {
            throw tooLarge();
        }
        if (!text.isEmpty() && Character.isLetter(text.charAt(0))) {
            throw notANumber(text);
        }
        if (text.length() > 1) {
            char first = text.charAt(0);
            char last = text.charAt(text.length() - 1);
            if (first == '+') {
                return unsigned(text.substring(1), text);
            }
            if (isMinus(first)) {
                return unsigned(text.substring(1), text).negate();
            }
            if (isMinus(last)) {
                return unsigned(text.substring(0, text.length() - 1), text).negate();
            }
            if (first == '(' && last == ')') {
                return unsigned(text.substring(1, text.length() - 1), text).negate();
            }
        }
        return unsigned(text, text);
    }

    static boolean isMinus(char c) {
        return c == '-' || c == '\u2212';
    }

    private BigDecimal unsigned(String body, String text) {
        int mark = Math.max(body.indexOf('e'), body.indexOf('E'));
        BigDecimal mantissa = mantissa(mark < 0 ? body : body.substring(0, mark), text);
        return mark < 0 ? mantissa : mantissa.scaleByPowerOfTen(exponent(body.substring(mark + 1), text));
    }

    private BigDecimal mantissa(String body, String text) {
        BigDecimal withPoint = separated(body, '.');
        BigDecimal withComma = separated(body, ',');
        if (localPoint == ',' && withComma != null) {
            return withComma;
        }
        if (withPoint != null && (localPoint == '.' || isSchemaSpelling(body))) {
            return withPoint;
        }
        if (localPoint == NO_LOCALE && withPoint != null && withComma != null && withPoint.compareTo(withComma) != 0) {
            throw InvalidValue.ambiguous(
                    "the separator may mark thousands or decimals; name a \"locale\", such as en-US or de-DE", text);
        }
        BigDecimal only = withPoint != null ? withPoint : withComma;
        if (only == null) {
            throw notANumber(text);
        }
        if (localPoint != NO_LOCALE) {
            throw InvalidValue.invalid("not a number as the contract's locale writes one", text);
        }
        return only;
    }

    private static boolean isSchemaSpelling(String body) {
        return body.chars().allMatch(c -> c == '.' || Texts.isDigit((char) c));
    }

    /** The number if {@code point} is its decimal mark, and whatever else stands between digits groups them. */
    private static @Nullable BigDecimal separated(String body, char point) {
        int at = body.indexOf(point);
        String whole = ungrouped(at < 0 ? body : body.substring(0, at));
        String fraction = at < 0 ? "" : body.substring(at + 1);
        if (whole == null || !allDigits(fraction) || (whole.isEmpty() && fraction.isEmpty())) {
            return null;
        }
        return new BigDecimal(whole + "." + fraction);
    }

    /** Takes groups of three, and the Indian groups of two before the last. */
    private static @Nullable String ungrouped(String whole) {
        int first = 0;
        while (first < whole.length() && Texts.isDigit(whole.charAt(first))) {
            first++;
        }
        if (first == whole.length()) {
            return whole;
        }
        char separator = whole.charAt(first);
        if (!isGroupMark(separator) || first == 0 || whole.charAt(0) == '0') {
            return null;
        }
        int lastGroup = whole.length() - 4;
        int width = whole.indexOf(separator, first + 1) == first + 3 && separator == ',' ? 2 : 3;
        if (first > width || lastGroup < first || (lastGroup - first) % (width + 1) != 0) {
            return null;
        }
        for (int i = first; i < whole.length(); i++) {
            boolean separates = i <= lastGroup && (i - first) % (width + 1) == 0;
            if (separates ? whole.charAt(i) != separator : !Texts.isDigit(whole.charAt(i))) {
                return null;
            }
        }
        return whole.replace(String.valueOf(separator), "");
    }

    static boolean isGroupMark(char c) {
        return c == ',' || c == '.' || c == '\'' || c == '\u2019' || Character.isSpaceChar(c);
    }

    private static int exponent(String written, String text) {
        boolean signed = written.startsWith("+") || written.startsWith("-");
        String digits = signed ? written.substring(1) : written;
        if (digits.isEmpty() || !allDigits(digits)) {
            throw notANumber(text);
        }
        if (digits.length() > 9 || Integer.parseInt(digits) > MOST_DIGITS) {
            throw tooLarge();
        }
        return Integer.parseInt(written);
    }

    private static boolean allDigits(String text) {
        return text.chars().allMatch(c -> Texts.isDigit((char) c));
    }

    private static InvalidValue notANumber(String text) {
        return InvalidValue.invalid("not a number", text);
    }

    private static InvalidValue tooLarge() {
        return new InvalidValue(FindingCode.OUT_OF_RANGE, "a number of more than " + MOST_DIGITS + " digits");
    }
}
