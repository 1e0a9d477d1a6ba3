package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.value.Fitting.Excess;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Moves between the kinds of date and time. */
public final class Times {
    private Times() {}

    public static boolean hasDate(Temporal time) {
        return time.isSupported(ChronoField.EPOCH_DAY);
    }

    /** A date gives its midnight, and a time with an offset gives UTC. */
    public static LocalDateTime timestamp(Temporal time) {
        if (time instanceof OffsetDateTime moment) {
            return moment.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
        }
        return asWritten(time);
    }

    /** A time with an offset gives UTC. */
    public static LocalTime timeOfDay(Temporal time) {
        if (time instanceof OffsetTime clock) {
            return clock.withOffsetSameInstant(ZoneOffset.UTC).toLocalTime();
        }
        return time instanceof LocalTime clock ? clock : timestamp(time).toLocalTime();
    }

    /** The local date and time as written, ignoring any offset. */
    public static LocalDateTime asWritten(Temporal time) {
        if (!hasDate(time)) {
            throw new InvalidValue(FindingCode.INVALID, "a time of day without a date");
        }
        return time instanceof LocalDate date ? date.atStartOfDay() : LocalDateTime.from(time);
    }

    static Temporal convert(Temporal time, ColumnType type, Excess excess, @Nullable ZoneId zone) {
        Temporal converted = switch (type.kind()) {
            case DATE -> date(time, excess);
            case TIME -> Fitting.time(clock(time, excess), type.scale(), excess);
            case TIMESTAMP -> Fitting.time(timestamp(time), type.scale(), excess);
            default -> Fitting.time(withOffset(time, zone), type.scale(), excess);
        };
        return hasDate(converted) ? inRange(converted) : converted;
    }

    /** Refuses a date that not every supported database holds. */
    public static Temporal inRange(Temporal date) {
        if (date.get(ChronoField.YEAR) < 1 || date.get(ChronoField.YEAR) > 9999) {
            throw new InvalidValue(FindingCode.OUT_OF_RANGE, "outside the years 1 to 9999");
        }
        return date;
    }

    private static LocalDate date(Temporal time, Excess excess) {
        if (time instanceof LocalDate date) {
            return date;
        }
        LocalDateTime moment = asWritten(time);
        if (excess == Excess.REJECT && !moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new InvalidValue(FindingCode.TOO_PRECISE, "has a time of day; the column holds a date");
        }
        return moment.toLocalDate();
    }

    private static LocalTime clock(Temporal time, Excess excess) {
        if (hasDate(time) && (excess == Excess.REJECT || time instanceof LocalDate)) {
            throw new InvalidValue(FindingCode.INVALID, "has a date; the column holds a time of day");
        }
        return timeOfDay(time);
    }

    private static OffsetDateTime withOffset(Temporal time, @Nullable ZoneId zone) {
        if (time instanceof OffsetDateTime moment) {
            return moment;
        }
        LocalDateTime local = asWritten(time);
        if (zone == null) {
            throw new InvalidValue(
                    FindingCode.AMBIGUOUS, "the time has no offset; name its \"zone\", such as UTC or Europe/Berlin");
        }
        return inZone(local, zone);
    }

    static OffsetDateTime inZone(LocalDateTime local, ZoneId zone) {
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw new InvalidValue(
                    FindingCode.INVALID, "that time does not exist in its time zone, because the clocks went forward");
        }
        if (offsets.size() > 1) {
            throw new InvalidValue(
                    FindingCode.AMBIGUOUS, "that time occurs twice in its time zone, because the clocks went back");
        }
        OffsetDateTime moment = local.atOffset(offsets.get(0));
        // Historical offsets can have seconds, which XML Schema cannot express, so such times are converted to UTC.
        return moment.getOffset().getTotalSeconds() % 60 == 0 ? moment : moment.withOffsetSameInstant(ZoneOffset.UTC);
    }

    /** Digits past the nanosecond, which no column keeps, are rounded. */
    public static Duration duration(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return Duration.ofSeconds(
                whole.longValueExact(),
                seconds.subtract(whole)
                        .movePointRight(9)
                        .setScale(0, RoundingMode.HALF_UP)
                        .longValueExact());
    }
}
