package dev.xshred.engine.value;

import java.util.Currency;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Extracts the single number from a phrase. Currencies and units are dropped. Anything that would change the number's
 * meaning, such as a multiplier, makes the phrase invalid.
 */
final class NumberPhrase {
    private static final Set<String> CURRENCIES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());
    private static final Pattern CURRENCY = Pattern.compile("[A-Z]{0,2}\\p{Sc}|\\b[A-Z]{3}\\b");

    /**
     * A negative amount whose sign is not a minus right before the digits. 0 stands for the number, ¤ for a currency.
     */
    private static final Pattern NEGATIVE_AMOUNT = Pattern.compile("""
            (?xs) [-\u2212\u2013] \\h* (¤\\h*)? 0 .*
            | ¤ \\h* [-\u2212\u2013] \\h* 0 .*
            | (¤\\h*)? \\( \\h* (¤\\h*)? 0 (\\h*¤)? \\h* \\) (\\h*¤)?
            | .* [\\h:] [-\u2212\u2013] (¤\\h*)? 0 .*
            | (.* [\\h:])? 0 ( [-\u2212] \\h+ ¤ | \\h* ¤ [-\u2212] )""");

    /**
     * This and the next patterns see the number replaced by 0. A lone m may be metres or millions, so it is rejected.
     */
    private static final Pattern MULTIPLIED = Pattern.compile("""
            (?x) 0 [\\h¤-]* ( [kKmMbBT] | MM | [千万萬亿億만억] ) (?![\\p{IsLatin}²³/])
            | 0 \\h* [KkMmT] (EUR|USD|GBP|CHF|SEK|NOK|DKK) | \\b [KkMT] (EUR|USD|GBP|CHF|SEK|NOK|DKK) | \\b [KkMT] ¤ | ¤ \\h* 0 \\h* mm
            | 0 \\h* Mds? (?!\\p{L})
            | (?iu) (?<!\\p{L}) ( hundred | thousand | grand(?!\\h+total) | dozen | lakh | lac | crore | half | mil | mill | mille | mio | mn | mln | mld | bn | bln
                | tn | trn | mrd | tsd | tausend | (m|b|tr)illi?(on|ón|ard)\\p{L}* | milion\\p{L}* ) s? (?!\\p{L})""");

    /** A multiplier joined to a currency symbol, as in 5 M€. {@link #marked} would take it for a symbol such as R$. */
    private static final Pattern MULTIPLIED_SYMBOL = Pattern.compile("0\\h*(MM|[KMBT])\\p{Sc}|\\b[KMT]\\p{Sc}");

    private static final Pattern BOUND = Pattern.compile("""
            (?xiu) [<>≤≥≦≧＜＞±~≈≠] | \\+/?- | 0 [\\h¤%]* \\+
            | \\b ( (less|more|fewer|greater|lower|higher) \\h+ than | at \\h+ (least|most) | over | under | above | below ) [\\h¤]* 0
            | \\b (or|and) \\h+ (less|more|fewer|over|under|above|below|up) \\b""");

    /** Credit and debit marks are rejected, because their sign depends on whose account it is. */
    private static final Pattern SIGNED = Pattern.compile(
            "(?<!\\p{L})(DB|(?i:cr|dr|credit|debit|crdt|dbit))\\.?[\\h¤:]*0|0[\\h¤(]*(DB|(?i:cr|dr|credit|debit|crdt|dbit))\\.?\\)?$|(?i)\\b(minus|negative|neg)\\b");

    /** Inside a longer phrase, parentheses around an amount may be an accountant's minus or just an aside. */
    private static final Pattern IN_PARENTHESES = Pattern.compile("\\(\\h*(¤\\h*0|0\\h*[¤%])\\h*\\)");

    private static final Pattern OTHER_NUMERAL = Pattern.compile("(?<!\\p{L})\\p{No}|[\\p{Nd}&&[^0]]");

    private static final int NEAR = 40;

    private NumberPhrase() {}

    /** Gives an empty text if there is none. Throws {@link InvalidValue}. */
    static String number(String text) {
        int start = 0;
        while (start < text.length() && !Texts.isDigit(text.charAt(start))) {
            start++;
        }
        if (start == text.length()) {
            if (OTHER_NUMERAL.matcher(text).find()) {
                throw otherNumeral(text);
            }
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
        if (end - start < text.length()) {
            refuseWhatChangesIt(text, start, end);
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

    /** Replaces each currency symbol, such as R$, and each currency code, such as EUR, with ¤. */
    private static String marked(String text) {
        return CURRENCY.matcher(text)
                .replaceAll(found ->
                        found.group().matches("[A-Z]+") && !CURRENCIES.contains(found.group()) ? found.group() : "¤");
    }

    private static boolean followsLetter(String text, int at) {
        return at > 0 && Character.isLetter(text.charAt(at - 1));
    }

    private static void refuseWhatChangesIt(String text, int start, int end) {
        // Only what stands near the number can change it.
        String before = text.substring(Math.max(0, start - NEAR), start);
        String after = text.substring(end, Math.min(text.length(), end + NEAR));
        String phrase = marked(before) + "0" + marked(after);
        if (MULTIPLIED.matcher(phrase).find()
                || MULTIPLIED_SYMBOL.matcher(before + "0" + after).find()) {
            throw InvalidValue.invalid("has a multiplier, such as k or M, that cleaning would drop", text);
        }
        if (BOUND.matcher(phrase).find()) {
            throw InvalidValue.invalid("is a bound or an estimate, not a number", text);
        }
        if (SIGNED.matcher(phrase).find()) {
            throw InvalidValue.invalid("has a word for its sign, such as CR or DR, that cleaning would drop", text);
        }
        if (IN_PARENTHESES.matcher(phrase).find()
                && !NEGATIVE_AMOUNT.matcher(phrase).matches()) {
            throw InvalidValue.invalid("stands in parentheses, which may or may not make it negative", text);
        }
        // The ² of m² belongs to a unit; that of 10² does not.
        if (OTHER_NUMERAL.matcher(phrase).find()) {
            throw otherNumeral(text);
        }
    }

    private static InvalidValue otherNumeral(String text) {
        return InvalidValue.invalid("has a fraction, a power or a digit of another script", text);
    }
}
