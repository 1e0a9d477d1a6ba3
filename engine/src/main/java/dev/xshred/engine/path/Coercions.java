package dev.xshred.engine.path;

import dev.xshred.engine.cost.Allowance;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** XPath's conversions between its four kinds of value. */
final class Coercions {
    private static final Pattern NUMBER = Pattern.compile("[ \t\r\n]*+-?(?:[0-9]++\\.?[0-9]*+|\\.[0-9]++)[ \t\r\n]*+");

    private static final int STEPS_PER_NUMBER = 8;

    private Coercions() {}

    static boolean truth(Object value) {
        if (value instanceof Term.NodeSet set) {
            return !set.nodes().isEmpty();
        }
        if (value instanceof Double number) {
            return number != 0 && !number.isNaN();
        }
        return value instanceof Boolean truth ? truth : !((String) value).isEmpty();
    }

    static String text(Object value) {
        if (value instanceof Term.NodeSet set) {
            return set.nodes().isEmpty() ? "" : set.nodes().get(0).text();
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            return number == number.intValue()
                    ? Integer.toString(number.intValue())
                    : BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
        }
        return value.toString();
    }

    static double number(Object value, Allowance allowance) {
        if (value instanceof Double number) {
            return number;
        }
        if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        }
        String text = text(value);
        allowance.spend(STEPS_PER_NUMBER + text.length());
        return NUMBER.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
    }
}
