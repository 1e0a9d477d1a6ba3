package dev.xshred.engine.expr;

import static dev.xshred.engine.expr.Function.Parameter.INTEGER;
import static dev.xshred.engine.expr.Function.Parameter.TEXT;
import static dev.xshred.engine.expr.Function.Parameter.WHOLE_TEXT;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.value.Cleaning;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.value.TextSearch;
import dev.xshred.engine.value.Texts;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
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
        functions.put("SHA256", ofText(TextFunctions::sha256));
        functions.put("TRIM", ofText(Texts::trim));
        functions.put("LTRIM", ofText(Texts::trimStart));
        functions.put("RTRIM", ofText(Texts::trimEnd));
        for (String name : List.of("LENGTH", "LEN")) {
            functions.put(name, Function.of(in -> BigDecimal.valueOf(length(in.text(0))), TEXT));
        }
        for (String name : List.of("SUBSTRING", "SUBSTR")) {
            functions.put(
                    name,
                    Function.of(TextFunctions::substring, WHOLE_TEXT, INTEGER, INTEGER)
                            .lastIsOptional());
        }
        functions.put("LEFT", Function.of(TextFunctions::left, WHOLE_TEXT, INTEGER));
        functions.put("RIGHT", Function.of(TextFunctions::right, WHOLE_TEXT, INTEGER));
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
        functions.put("CONCAT", Function.ofAtLeast(1, in -> joined(in, 0, "")));
        functions.put(
                "CONCAT_WS",
                Function.ofAtLeast(2, in -> joined(in, 1, in.values().get(0))));
    }

    private static Function ofText(UnaryOperator<String> change) {
        return Function.of(in -> change.apply(in.text(0)), TEXT);
    }

    private static String sha256(String text) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** The length of the first argument. It is cached for a long text, because many rows may each take a part of it. */
    private static int length(Function.Arguments in) {
        String text = in.text(0);
        Allowance allowance = in.at().allowance();
        return text.length() < Footprint.LONG_TEXT
                ? length(text)
                : allowance.memo().recall(TextFunctions.class, text, () -> {
                    allowance.spendOn(text);
                    return length(text);
                });
    }

    /** The code points of the first argument from {@code start} up to {@code end}, from 0, as far as it has them. */
    private static String slice(Function.Arguments in, long start, long end) {
        String text = in.text(0);
        int length = length(in);
        int first = (int) Math.min(Math.max(start, 0), length);
        int last = (int) Math.min(Math.max(end, first), length);
        in.at().allowance().expectCharacters(2L * (last - first));
        if (length == text.length()) {
            return text.substring(first, last);
        }
        in.at().allowance().spendOnCharacters(last);
        int from = text.offsetByCodePoints(0, first);
        return text.substring(from, text.offsetByCodePoints(from, last - first));
    }

    /** @param count not negative */
    static String left(String text, int count) {
        return count < length(text) ? Fitting.truncate(text, count) : text;
    }

    private static String left(Function.Arguments in) {
        int count = in.integer(1);
        return slice(in, 0, count >= 0 ? count : length(in) + count);
    }

    private static String right(Function.Arguments in) {
        int count = in.integer(1);
        return slice(in, count >= 0 ? length(in) - count : -count, Long.MAX_VALUE);
    }

    private static String substring(Function.Arguments in) {
        long start = in.integer(1) - 1L;
        if (in.has(2) && in.integer(2) < 0) {
            throw new InvalidValue(FindingCode.INVALID, "a substring of negative length");
        }
        return slice(in, start, in.has(2) ? start + in.integer(2) : Long.MAX_VALUE);
    }

    private static String fitted(Function.Arguments in) {
        return slice(in, 0, in.integer(1));
    }

    private static String padding(Function.Arguments in) {
        String fill = in.has(2) ? in.text(2) : " ";
        long missing = (long) in.integer(1) - length(in.text(0));
        checkLength(missing);
        if (missing <= 0 || fill.isEmpty()) {
            return "";
        }
        int times = (int) missing / length(fill) + 1;
        in.at()
                .allowance()
                .expectCharacters(2L * times * fill.length() + in.text(0).length());
        return left(fill.repeat(times), (int) missing);
    }

    private static String replace(Function.Arguments in) {
        String text = in.text(0);
        String old = in.text(1);
        if (old.isEmpty()) {
            return text;
        }
        TextSearch search = new TextSearch(old);
        long times = occurrences(search, old.length(), text);
        checkLength(times * in.text(2).length());
        long length = text.length() + times * (in.text(2).length() - old.length());
        in.at().allowance().spend(2 * times);
        in.at().allowance().expectCharacters(2 * length);
        StringBuilder replaced = new StringBuilder((int) length);
        int from = 0;
        for (int at = search.in(text, 0); at >= 0; at = search.in(text, from)) {
            replaced.append(text, from, at).append(in.text(2));
            from = at + old.length();
        }
        return replaced.append(text, from, text.length()).toString();
    }

    private static int occurrences(TextSearch search, int length, String text) {
        int count = 0;
        for (int at = search.in(text, 0); at >= 0; at = search.in(text, at + length)) {
            count++;
        }
        return count;
    }

    private static BigDecimal position(String part, String text) {
        int at = new TextSearch(part).in(text, 0);
        return BigDecimal.valueOf(at < 0 ? 0 : text.codePointCount(0, at) + 1);
    }

    private static String splitPart(Function.Arguments in) {
        if (in.integer(2) == 0) {
            throw new InvalidValue(FindingCode.INVALID, "parts are counted from 1");
        }
        String text = in.text(0);
        int width = in.text(1).length();
        TextSearch search = new TextSearch(in.text(1));
        int parts = width == 0 ? 1 : occurrences(search, width, text) + 1;
        in.at().allowance().spend(parts);
        int index = in.integer(2) > 0 ? in.integer(2) - 1 : parts + in.integer(2);
        if (index < 0 || index >= parts) {
            return "";
        }
        int start = 0;
        for (int i = 0; i < index; i++) {
            start = search.in(text, start) + width;
        }
        return text.substring(start, index == parts - 1 ? text.length() : search.in(text, start));
    }

    private static @Nullable String joined(Function.Arguments in, int first, @Nullable Object separator) {
        if (separator == null) {
            return null;
        }
        List<String> texts = in.present(first).stream().map(Spelling::of).toList();
        String between = Spelling.of(separator);
        in.at()
                .allowance()
                .expectCharacters(texts.stream()
                        .mapToLong(text -> (long) text.length() + between.length())
                        .sum());
        return String.join(between, texts);
    }

    private static void checkLength(long characters) {
        if (characters > LONGEST_RESULT) {
            throw new InvalidValue(FindingCode.TOO_LONG, "a result of more than " + LONGEST_RESULT + " characters");
        }
    }
}
