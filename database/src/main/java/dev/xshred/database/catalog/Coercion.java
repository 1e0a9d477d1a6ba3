package dev.xshred.database.catalog;

import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.Fitting.Excess;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.UUID;

/** Carries a value of a contract's type into a real column of another, exactly or not at all. */
public final class Coercion {
    private Coercion() {}

    public static boolean exists(Kind from, Kind to) {
        return from == to
                || switch (to) {
                    case TEXT -> from != Kind.BINARY;
                    case SMALLINT, INT, BIGINT, DECIMAL, DOUBLE -> isNumber(from) || from == Kind.BOOLEAN;
                    case BOOLEAN -> from.isInteger();
                    case DATE -> from == Kind.TIMESTAMP;
                    // The other way would have to guess a zone.
                    case TIMESTAMP -> from == Kind.DATE || from == Kind.TIMESTAMPTZ;
                    case XML -> from == Kind.TEXT;
                    default -> false;
                };
    }

    /** Whether the second type holds every value of the first. */
    public static boolean alwaysFits(ColumnType from, ColumnType to) {
        boolean unlimited = to.precision() == 0;
        return switch (to.kind()) {
            case TEXT, BINARY ->
                unlimited || (from.kind() == to.kind() && from.precision() > 0 && from.precision() <= to.precision());
            case SMALLINT, INT, BIGINT ->
                from.kind().isInteger() ? digits(from) <= digits(to) : from.scale() == 0 && digits(from) < digits(to);
            case DECIMAL -> unlimited || (digits(from) <= digits(to) && from.scale() <= to.scale());
            case DOUBLE -> from.kind() == Kind.DOUBLE || digits(from) + from.scale() <= 15;
            case TIME, TIMESTAMP, TIMESTAMPTZ -> from.scale() <= to.scale();
            default -> from.kind() == to.kind();
        };
    }

    /** @throws InvalidValue if the type cannot hold the value */
    public static Object convert(Object value, ColumnType to, Excess excess) {
        return switch (to.kind()) {
            case TEXT -> Fitting.text(Spelling.of(value), to.precision());
            case SMALLINT, INT, BIGINT -> Fitting.number(number(value), to, excess);
            case DECIMAL -> to.precision() == 0 ? number(value) : Fitting.number(number(value), to, excess);
            case DOUBLE -> value instanceof Double ? value : toDouble(number(value), excess);
            case BOOLEAN -> value instanceof Number flag ? Fitting.integer(flag.longValue(), 0, 1) == 1 : value;
            case DATE -> value instanceof LocalDateTime moment ? toDate(moment, excess) : value;
            case TIMESTAMP -> Fitting.time(toLocal(value), to.scale(), excess);
            case TIME, TIMESTAMPTZ -> Fitting.time((Temporal) value, to.scale(), excess);
            case BINARY -> bytes((byte[]) value, to.precision());
            case UUID, XML -> value;
        };
    }

    /** @throws InvalidValue if a single-precision column cannot hold the value */
    public static Float toReal(double value, Leniency leniency) {
        float nearest = (float) value;
        if (Double.isFinite(value) && Float.isInfinite(nearest)) {
            throw new InvalidValue(FindingCode.OUT_OF_RANGE, "past the range of a real column");
        }
        if (!leniency.round() && Double.compare(Double.parseDouble(Float.toString(nearest)), value) != 0) {
            throw new InvalidValue(FindingCode.TOO_PRECISE, "more digits than a real column holds");
        }
        return nearest;
    }

    /** Padding means nothing in a char(n), and a key must be spelled the same when it is read back. */
    public static String withoutPadding(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }

    private static boolean isNumber(Kind kind) {
        return kind.isInteger() || kind == Kind.DECIMAL || kind == Kind.DOUBLE;
    }

    /** The most digits before the point. */
    private static int digits(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case SMALLINT -> 5;
            case INT -> 10;
            case BIGINT -> 19;
            case DECIMAL -> type.precision() - type.scale();
            default -> Short.MAX_VALUE;
        };
    }

    private static BigDecimal number(Object value) {
        if (value instanceof BigDecimal number) {
            return number;
        }
        if (value instanceof Boolean flag) {
            return flag ? BigDecimal.ONE : BigDecimal.ZERO;
        }
        if (value instanceof Double number) {
            if (!Double.isFinite(number)) {
                throw new InvalidValue(FindingCode.OUT_OF_RANGE, "the column holds only finite numbers");
            }
            return BigDecimal.valueOf(number);
        }
        return BigDecimal.valueOf(((Number) value).longValue());
    }

    private static Double toDouble(BigDecimal number, Excess excess) {
        double nearest = number.doubleValue();
        if (Double.isInfinite(nearest)) {
            throw new InvalidValue(FindingCode.OUT_OF_RANGE, "past the range of a floating-point column");
        }
        if (excess == Excess.REJECT && BigDecimal.valueOf(nearest).compareTo(number) != 0) {
            throw new InvalidValue(FindingCode.TOO_PRECISE, "more digits than a floating-point column holds");
        }
        return nearest;
    }

    /** Rounding keeps the day: an afternoon is not taken for the next one. */
    private static LocalDate toDate(LocalDateTime moment, Excess excess) {
        if (excess == Excess.REJECT && !moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new InvalidValue(FindingCode.TOO_PRECISE, "has a time of day; the column holds only a date");
        }
        return moment.toLocalDate();
    }

    private static LocalDateTime toLocal(Object value) {
        if (value instanceof OffsetDateTime moment) {
            return moment.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
        }
        return value instanceof LocalDate day ? day.atStartOfDay() : (LocalDateTime) value;
    }

    private static byte[] bytes(byte[] value, int length) {
        if (length > 0 && value.length > length) {
            throw new InvalidValue(FindingCode.TOO_LONG, value.length + " bytes; the column holds " + length);
        }
        return value;
    }
}
