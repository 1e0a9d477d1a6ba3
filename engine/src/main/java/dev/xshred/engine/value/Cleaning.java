package dev.xshred.engine.value;

import java.util.Currency;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A step that a contract may put between a document's text and its conversion. */
public enum Cleaning {
    /** Keeps the digits, leading zeros included. */
    DIGITS,
    /** Keeps the one number in a phrase, with its sign. */
    NUMBER,
    UPPER,
    LOWER,
    /** Makes each run of white space one space. */
    SPACES;

    private static final Set<String> CURRENCIES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());
    private static final Pattern CURRENCY = Pattern.compile("[A-Z]{0,2}\\p{Sc}|\\b[A-Z]{3}\\b");

    /** A whole amount whose sign stands apart from its number. 0 stands for the number, and ¤ for a currency. */
    private static final Pattern NEGATIVE_AMOUNT = Pattern.compile("""
(?xs) [-\u2212\u2013] \\h* (¤\\h*)? 0 .*
    | ¤ \\h* [-\u2212\u2013] \\h* 0 .*
    | (¤\\h*)? \\( \\h* (¤\\h*)? 0 (\\h*¤)? \\h* \\) (\\h*¤)?
    | 0 ( [-\u2212] \\h+ ¤ | \\h* ¤ [-\u2212] )""");

    /** Gives an empty text if nothing is left. */
    public String apply(String text) {
        return switch (this) {
            case DIGITS -> digits(text);
            case NUMBER -> number(text);
            case UPPER -> LetterCase.upper(text);
            case LOWER -> LetterCase.lower(text);
            case SPACES -> singleSpaced(text);
        };
    }

    private static String digits(String text) {
        StringBuilder digits = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            int digit = Character.digit(text.charAt(i), 10);
            if (digit >= 0) {
                digits.append((char) ('0' + digit));
            }
        }
        return digits.toString();
    }

    private static String singleSpaced(String text) {
        StringBuilder spaced = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            if (!Texts.isSpace(text.charAt(i))) {
                spaced.append(text.charAt(i));
            } else if (i == 0 || !Texts.isSpace(text.charAt(i - 1))) {
                spaced.append(' ');
            }
        }
        return spaced.toString();
    }

    private static String number(String text) {
        int start = 0;
        while (start < text.length() && !Texts.isDigit(text.charAt(start))) {
            start++;
        }
        if (start == text.length()) {
            return "";
        }
        int end = endOfNumber(text, start);
        if (Texts.hasDigit(text.substring(end))) {
            throw InvalidValue.invalid("holds more than one number", text);
        }
        // The point of "$.50" belongs to the number; that of "No.5" does not.
        if (start > 0 && ".,".indexOf(text.charAt(start - 1)) >= 0 && !followsLetter(text, start - 1)) {
            start--;
        }
        return (isNegative(text, start, end) ? "-" : "") + text.substring(start, end);
    }

    private static int endOfNumber(String text, int start) {
        int end = start;
        while (end < text.length()) {
            char c = text.charAt(end);
            boolean beforeDigit = end + 1 < text.length() && Texts.isDigit(text.charAt(end + 1));
            if (!Texts.isDigit(c) && !(beforeDigit && NumberReader.isGroupMark(c))) {
                break;
            }
            end++;
        }
        return end;
    }

    /** As in -5, -$ 5, $-5, 5- and (5 EUR); the hyphen of A-5 or 5-year is no sign. */
    private static boolean isNegative(String text, int start, int end) {
        if (end - start < text.length()
                && NEGATIVE_AMOUNT
                        .matcher(marked(text.substring(0, start)) + "0" + marked(text.substring(end)))
                        .matches()) {
            return true;
        }
        int before = start - 1;
        if (before >= 0 && Character.getType(text.charAt(before)) == Character.CURRENCY_SYMBOL) {
            before--;
        }
        if (before >= 0 && NumberReader.isMinus(text.charAt(before))) {
            return !followsLetter(text, before);
        }
        char last = end == text.length() - 1 ? text.charAt(end) : 0;
        return NumberReader.isMinus(last);
    }

    /** With ¤ for each symbol, such as R$, and each code, such as EUR. */
    private static String marked(String text) {
        return CURRENCY.matcher(text)
                .replaceAll(found ->
                        found.group().matches("[A-Z]+") && !CURRENCIES.contains(found.group()) ? found.group() : "¤");
    }

    private static boolean followsLetter(String text, int at) {
        return at > 0 && Character.isLetter(text.charAt(at - 1));
    }
}
