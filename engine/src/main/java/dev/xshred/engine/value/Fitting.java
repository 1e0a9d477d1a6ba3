package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;

/**
 * Checks values against a type's length, range and scale. The engine uses it for the contract's types, and the loader
 * for narrower columns of existing tables. Every method throws {@link InvalidValue} for a value that does not fit.
 */
public final class Fitting {

    /** What to do with non-zero digits past the scale. */
    public enum Excess {
        REJECT,
        ROUND
    }

    private static final int[] NANOS_PER_DIGIT = {
        1_000_000_000, 100_000_000, 10_000_000, 1_000_000, 100_000, 10_000, 1_000, 100, 10, 1
    };

    private Fitting() {}

    public static String text(String text, int length) {
        if (length > 0 && text.length() > length) {
            int characters = text.codePointCount(0, text.length());
            if (characters > length) {
                throw new InvalidValue(FindingCode.TOO_LONG, characters + " characters; the column holds " + length);
            }
        }
        return text;
    }

    /** The first {@code length} code points of a text that has more. */
    public static String truncate(String text, int length) {
        return text.substring(0, text.offsetByCodePoints(0, length));
    }

    public static BigDecimal decimal(BigDecimal number, int precision, int scale, Excess excess) {
        BigDecimal scaled = number;
        if (number.scale() != scale) {
            scaled = number.setScale(scale, RoundingMode.HALF_UP);
            if (excess == Excess.REJECT && scaled.compareTo(number) != 0) {
                throw new InvalidValue(
                        FindingCode.TOO_PRECISE,
                        number.stripTrailingZeros().scale() + " digits after the point; the column holds " + scale);
            }
        }
        if (scaled.precision() > precision && scaled.signum() != 0) {
            throw new InvalidValue(
                    FindingCode.OUT_OF_RANGE,
                    (scaled.precision() - scale) + " digits before the point; the column holds " + (precision - scale));
        }
        return scaled;
    }

    public static long integer(BigDecimal number, long least, long greatest, Excess excess) {
        BigDecimal whole = decimal(number, Integer.MAX_VALUE, 0, excess);
        if (whole.precision() > 18 && whole.toBigInteger().bitLength() > 63) {
            throw outOfRange(least, greatest);
        }
        return integer(whole.longValue(), least, greatest);
    }

    public static long integer(long number, long least, long greatest) {
        if (number < least || number > greatest) {
            throw outOfRange(least, greatest);
        }
        return number;
    }

    /** A number as a {@code smallint}, {@code int}, {@code bigint} or {@code decimal}. */
    public static Object number(BigDecimal number, ColumnType type, Excess excess) {
        return switch (type.kind()) {
            case SMALLINT -> Short.valueOf((short) integer(number, Short.MIN_VALUE, Short.MAX_VALUE, excess));
            case INT -> Integer.valueOf((int) integer(number, Integer.MIN_VALUE, Integer.MAX_VALUE, excess));
            case BIGINT -> Long.valueOf(integer(number, Long.MIN_VALUE, Long.MAX_VALUE, excess));
            default -> decimal(number, type.precision(), type.scale(), excess);
        };
    }

    /** A {@link LocalTime}, {@link LocalDateTime} or {@link OffsetDateTime} with {@code scale} digits of a second. */
    public static Temporal time(Temporal time, int scale, Excess excess) {
        int step = NANOS_PER_DIGIT[scale];
        int nanos = time.get(ChronoField.NANO_OF_SECOND);
        int rest = nanos % step;
        if (rest == 0) {
            return time;
        }
        if (excess == Excess.REJECT) {
            int digits = BigDecimal.valueOf(nanos, 9).stripTrailingZeros().scale();
            throw new InvalidValue(FindingCode.TOO_PRECISE, digits + " digits of a second; the column holds " + scale);
        }
        if (rest * 2L < step) {
            return time.minus(rest, ChronoUnit.NANOS);
        }
        Temporal later = time.plus(step - rest, ChronoUnit.NANOS);
        if (later instanceof LocalTime ? later.equals(LocalTime.MIDNIGHT) : later.get(ChronoField.YEAR) > 9999) {
            throw new InvalidValue(FindingCode.OUT_OF_RANGE, "rounds to a time past the last that the column holds");
        }
        return later;
    }

    /** As a {@code smallint}, {@code int} or {@code bigint}. */
    public static Object whole(long number, ColumnType.Kind kind) {
        if (kind == ColumnType.Kind.INT) {
            return (int) integer(number, Integer.MIN_VALUE, Integer.MAX_VALUE);
        }
        if (kind == ColumnType.Kind.SMALLINT) {
            return (short) integer(number, Short.MIN_VALUE, Short.MAX_VALUE);
        }
        return number;
    }

    private static InvalidValue outOfRange(long least, long greatest) {
        return new InvalidValue(FindingCode.OUT_OF_RANGE, "the column holds " + least + " to " + greatest);
    }
}
