package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.value.Fitting.Excess;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Turns a text, or a value that an expression computed, into a value of one type.
 *
 * @param excess what to do when a text has more digits than the type; computed values always round
 */
public record Conversion(ColumnType type, Notation notation, Excess excess, BinaryEncoding encoding) {
    private static final Pattern UUID_SPELLINGS = Pattern.compile(
            "(?i)(?:urn:uuid:|\\{)?(\\p{XDigit}{8})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{4})-?(\\p{XDigit}{12})}?");

    /** Throws {@link InvalidValue}. A text must be trimmed and not empty, unless the type is text. */
    public Object apply(Object value) {
        Excess digits = value instanceof String ? excess : Excess.ROUND;
        return switch (type.kind()) {
            case TEXT -> Fitting.text(Texts.storable(Spelling.of(value)), type.precision());
            case XML -> Texts.storable(Spelling.of(value));
            case BOOLEAN -> truth(value);
            case SMALLINT, INT, BIGINT -> whole(value, digits);
            case DECIMAL -> Fitting.decimal(number(value), type.precision(), type.scale(), digits);
            case DOUBLE -> approximate(value);
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> Times.convert(time(value), type, digits, notation.zone());
            case UUID -> uuid(Spelling.of(value));
            case BINARY -> value instanceof byte[] ? value : encoding.decode(Spelling.of(value));
        };
    }

    public static boolean truth(Object value) {
        if (value instanceof Boolean truth) {
            return truth;
        }
        String text = Spelling.of(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
        return switch (word(text)) {
            case "true", "1", "yes", "y", "t", "on" -> true;
            case "false", "0", "no", "n", "f", "off" -> false;
            default -> throw InvalidValue.invalid("not true or false; map other codes with a \"lookup\"", text);
        };
    }

    /** In lower case, or empty if it is too long to be a word with a meaning here. */
    private static String word(String text) {
        return text.length() > "+infinity".length() ? "" : text.toLowerCase(Locale.ROOT);
    }

    private Object whole(Object value, Excess digits) {
        long plain = value instanceof String text ? NumberReader.digitsAlone(text) : -1;
        return plain < 0 ? Fitting.number(number(value), type, digits) : Fitting.whole(plain, type.kind());
    }

    private BigDecimal number(Object value) {
        if (value instanceof Boolean truth) {
            return truth ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        return value instanceof BigDecimal number ? number : notation.number(Spelling.of(value));
    }

    private Temporal time(Object value) {
        return value instanceof Temporal time ? time : notation.time(Spelling.of(value));
    }

    private double approximate(Object value) {
        return switch (value instanceof String text ? word(text) : "") {
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            case "nan" -> Double.NaN;
            default -> {
                BigDecimal exact = number(value);
                // BigDecimal.doubleValue is not correctly rounded on every supported JDK; the parser is.
                double nearest = Double.parseDouble(exact.toString());
                if (Double.isInfinite(nearest) || (nearest == 0 && exact.signum() != 0)) {
                    throw new InvalidValue(FindingCode.OUT_OF_RANGE, "too large or too small for a double");
                }
                yield nearest;
            }
        };
    }

    private static UUID uuid(String text) {
        Matcher parts = UUID_SPELLINGS.matcher(text);
        if (!parts.matches()) {
            throw InvalidValue.invalid("not a UUID", text);
        }
        return new UUID(
                HexFormat.fromHexDigitsToLong(parts.group(1) + parts.group(2) + parts.group(3)),
                HexFormat.fromHexDigitsToLong(parts.group(4) + parts.group(5)));
    }
}
