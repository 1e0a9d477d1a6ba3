package dev.xshred.engine.expr;

import static dev.xshred.engine.expr.Function.Parameter.INTEGER;
import static dev.xshred.engine.expr.Function.Parameter.TEXT;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.value.Texts;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Text functions as PostgreSQL has them. Positions count code points, from 1. */
final class TextFunctions {
    /** A document may supply a length or a replacement, so what they produce needs a bound. */
    private static final int LONGEST_RESULT = Limits.DEFAULT.documentBytes();

    /** The {@code ||} operator. */
    static final Function JOIN = Function.of(in -> in.text(0) + in.text(1), TEXT, TEXT);

    private TextFunctions() {}

    static void addTo(Map<String, Function> functions) {
        functions.put("UPPER", ofText(Cleaning.UPPER::apply));
        functions.put("LOWER", ofText(Cleaning.LOWER::apply));
        functions.put("DIGITS", ofText(Cleaning.DIGITS::apply));
        functions.put("NUMBER_IN", ofText(Cleaning.NUMBER::apply));
        functions.put("TRIM", ofText(Texts::trim));
        functions.put("LTRIM", ofText(Texts::trimStart));
        functions.put("RTRIM", ofText(Texts::trimEnd));
        for (String name : List.of("LENGTH", "LEN")) {
            functions.put(name, Function.of(in -> BigDecimal.valueOf(length(in.text(0))), TEXT));
        }
        for (String name : List.of("SUBSTRING", "SUBSTR")) {
            functions.put(
                    name,
                    Function.of(TextFunctions::substring, TEXT, INTEGER, INTEGER)
                            .lastIsOptional());
        }
        functions.put("LEFT", Function.of(in -> left(in.text(0), in.integer(1)), TEXT, INTEGER));
        functions.put("RIGHT", Function.of(in -> right(in.text(0), in.integer(1)), TEXT, INTEGER));
        functions.put(
                "LPAD",
                Function.of(in -> padding(in) + fitted(in), TEXT, INTEGER, TEXT).lastIsOptional());
        functions.put(
                "RPAD",
                Function.of(in -> fitted(in) + padding(in), TEXT, INTEGER, TEXT).lastIsOptional());
        functions.put("REPLACE", Function.of(TextFunctions::replace, TEXT, TEXT, TEXT));
        functions.put("STRPOS", Function.of(in -> position(in.text(1), in.text(0)), TEXT, TEXT));
        functions.put("POSITION", Function.of(in -> position(in.text(0), in.text(1)), TEXT, TEXT));
        functions.put("SPLIT_PART", Function.of(TextFunctions::splitPart, TEXT, TEXT, INTEGER));
        functions.put("CONCAT", Function.ofAtLeast(1, in -> joined(in.present(0), "")));
        functions.put(
                "CONCAT_WS",
                Function.ofAtLeast(2, in -> joined(in.present(1), in.values().get(0))));
    }

    private static Function ofText(UnaryOperator<String> change) {
        return Function.of(in -> change.apply(in.text(0)), TEXT);
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The code points from {@code start} up to {@code end}, from 0, as far as the text has them. */
    private static String slice(String text, long start, long end) {
        int first = (int) Math.min(Math.max(start, 0), length(text));
        int last = (int) Math.min(Math.max(end, first), length(text));
        return text.substring(text.offsetByCodePoints(0, first), text.offsetByCodePoints(0, last));
    }

    static String left(String text, int count) {
        return slice(text, 0, count >= 0 ? count : length(text) + count);
    }

    private static String right(String text, int count) {
        return slice(text, count >= 0 ? length(text) - count : -count, Long.MAX_VALUE);
    }

    private static String substring(Function.Arguments in) {
        long start = in.integer(1) - 1L;
        if (in.has(2) && in.integer(2) < 0) {
            throw new InvalidValue(FindingCode.INVALID, "a substring of negative length");
        }
        return slice(in.text(0), start, in.has(2) ? start + in.integer(2) : Long.MAX_VALUE);
    }

    private static String fitted(Function.Arguments in) {
        return slice(in.text(0), 0, in.integer(1));
    }

    private static String padding(Function.Arguments in) {
        String fill = in.has(2) ? in.text(2) : " ";
        long missing = (long) in.integer(1) - length(in.text(0));
        checkLength(missing);
        return missing <= 0 || fill.isEmpty() ? "" : slice(fill.repeat((int) missing / length(fill) + 1), 0, missing);
    }

    private static String replace(Function.Arguments in) {
        String text = in.text(0);
        String old = in.text(1);
        if (old.isEmpty()) {
            return text;
        }
        long times = ((long) text.length() - text.replace(old, "").length()) / old.length();
        checkLength(times * in.text(2).length());
        return text.replace(old, in.text(2));
    }

    private static BigDecimal position(String part, String text) {
        int at = text.indexOf(part);
        return BigDecimal.valueOf(at < 0 ? 0 : text.codePointCount(0, at) + 1);
    }

    private static String splitPart(Function.Arguments in) {
        if (in.integer(2) == 0) {
            throw new InvalidValue(FindingCode.INVALID, "parts are counted from 1");
        }
        String[] parts =
                in.text(1).isEmpty() ? new String[] {in.text(0)} : in.text(0).split(Pattern.quote(in.text(1)), -1);
        int index = in.integer(2) > 0 ? in.integer(2) - 1 : parts.length + in.integer(2);
        return index >= 0 && index < parts.length ? parts[index] : "";
    }

    private static @Nullable String joined(List<Object> values, @Nullable Object separator) {
        return separator == null
                ? null
                : values.stream().map(Spelling::of).collect(Collectors.joining(Spelling.of(separator)));
    }

    private static void checkLength(long characters) {
        if (characters > LONGEST_RESULT) {
            throw new InvalidValue(FindingCode.TOO_LONG, "a result of more than " + LONGEST_RESULT + " characters");
        }
    }
}
