package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;
import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of a contract's {@code formats}. */
sealed interface TimeFormat {
    /** Null if the text is not in this format. */
    @Nullable
    Temporal read(String text, ZoneNames zones);

    /** Throws {@link DateTimeException} if the value lacks one of its fields. */
    String write(Temporal time);

    /**
     * @param pivotYear the first of the hundred years that two digits can mean
     * @throws IllegalArgumentException unless it reads back all that it writes
     */
    static TimeFormat of(String pattern, Locale locale, @Nullable ZoneId zone, int pivotYear) {
        ZoneId clock = zone == null ? ZoneOffset.UTC : zone;
        return switch (pattern) {
            case "epoch_seconds" -> new Epoch(0, clock);
            case "epoch_millis" -> new Epoch(3, clock);
            default -> Patterned.of(pattern, locale, pivotYear);
        };
    }

    /** @param decimals 0 for seconds, 3 for milliseconds */
    record Epoch(int decimals, ZoneId zone) implements TimeFormat {
        private static final Pattern COUNT = Pattern.compile("[+-]?\\d{1,30}(\\.\\d{1,30})?");
        private static final BigDecimal YEAR_10000 = BigDecimal.valueOf(253_402_300_800L);

        @Override
        public @Nullable Temporal read(String text, ZoneNames zones) {
            if (!COUNT.matcher(text).matches()) {
                return null;
            }
            BigDecimal seconds = new BigDecimal(text).movePointLeft(decimals);
            if (seconds.abs().compareTo(YEAR_10000) >= 0) {
                throw new InvalidValue(
                        FindingCode.OUT_OF_RANGE,
                        "outside the years 1 to 9999; check whether it counts seconds, milliseconds or a smaller unit");
            }
            return Instant.EPOCH.plus(Times.duration(seconds)).atZone(zone).toOffsetDateTime();
        }

        @Override
        public String write(Temporal time) {
            if (!Times.hasDate(time)) {
                throw new DateTimeException("no date");
            }
            Instant moment = time instanceof LocalDate day
                    ? day.atStartOfDay(zone).toInstant()
                    : Times.timestamp(time).toInstant(ZoneOffset.UTC);
            return BigDecimal.valueOf(moment.getEpochSecond())
                    .add(BigDecimal.valueOf(moment.getNano(), 9))
                    .movePointRight(decimals)
                    .stripTrailingZeros()
                    .toPlainString();
        }
    }

    record Patterned(DateTimeFormatter format) implements TimeFormat {
        /** Matches a two-digit year field. It also matches quoted literals, so that letters inside them are skipped. */
        private static final Pattern SHORT_YEAR = Pattern.compile("'[^']*'|(?<![yu])(yy|uu)(?![yu])");

        private static final ZonedDateTime TRIAL =
                LocalDateTime.of(2024, 11, 25, 16, 35, 45).atZone(ZoneOffset.UTC);

        static Patterned of(String pattern, Locale locale, int pivotYear) {
            DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
            int appended = 0;
            for (Matcher year = SHORT_YEAR.matcher(pattern); year.find(); ) {
                if (year.group(1) != null) {
                    builder.appendPattern(pattern.substring(appended, year.start()))
                            .appendValueReduced(ChronoField.YEAR, 2, 2, pivotYear);
                    appended = year.end();
                }
            }
            // In strict mode yyyy is the year of an era, and does not resolve unless the era is known.
            builder.appendPattern(pattern.substring(appended)).parseDefaulting(ChronoField.ERA, 1);
            TemporalAccessor fields = tried(builder.toFormatter(locale));
            if (fields.isSupported(ChronoField.YEAR)
                    && fields.isSupported(ChronoField.MONTH_OF_YEAR)
                    && !fields.isSupported(ChronoField.HOUR_OF_DAY)
                    && !fields.isSupported(ChronoField.DAY_OF_MONTH)
                    && !pattern.contains("D")) {
                builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
            }
            DateTimeFormatter format = builder.toFormatter(locale).withResolverStyle(ResolverStyle.STRICT);
            requireWhole(tried(format));
            return new Patterned(format);
        }

        private static TemporalAccessor tried(DateTimeFormatter format) {
            try {
                return format.withResolverStyle(ResolverStyle.STRICT).parse(format.format(TRIAL));
            } catch (DateTimeException e) {
                throw new IllegalArgumentException("its fields cannot be told apart", e);
            }
        }

        private static void requireWhole(TemporalAccessor parsed) {
            boolean date = parsed.query(TemporalQueries.localDate()) != null;
            boolean time = parsed.query(TemporalQueries.localTime()) != null;
            boolean partOfDate = Stream.of(ChronoField.YEAR, ChronoField.MONTH_OF_YEAR, ChronoField.DAY_OF_MONTH)
                    .anyMatch(parsed::isSupported);
            boolean partOfTime = Stream.of(ChronoField.HOUR_OF_AMPM, ChronoField.MINUTE_OF_HOUR)
                    .anyMatch(parsed::isSupported);
            if (date != partOfDate || time != partOfTime || !(date || time)) {
                throw new IllegalArgumentException("it gives no whole date or time (yyyy is the year, MM the month,"
                        + " dd the day, HH the hour, mm the minute; hh needs a for AM or PM)");
            }
        }

        @Override
        public String write(Temporal time) {
            return format.format(time);
        }

        @Override
        public @Nullable Temporal read(String text, ZoneNames zoneNames) {
            ParsePosition position = new ParsePosition(0);
            TemporalAccessor parsed;
            try {
                // parseUnresolved avoids the cost of an exception on a mismatch, but can still throw, as for +25:00.
                if (format.parseUnresolved(text, position) == null || position.getIndex() < text.length()) {
                    return null;
                }
                parsed = format.parse(text);
            } catch (DateTimeException impossible) {
                return null;
            }
            LocalDate date = parsed.query(TemporalQueries.localDate());
            LocalTime time = parsed.query(TemporalQueries.localTime());
            ZoneOffset offset = parsed.query(TemporalQueries.offset());
            ZoneId named = offset != null ? offset : parsed.query(TemporalQueries.zoneId());
            if (named != null && !(named instanceof ZoneOffset)) {
                named = zoneNames.meant(text, named, date);
            }
            if (date == null) {
                if (named != null && !(named instanceof ZoneOffset)) {
                    throw InvalidValue.ambiguous(
                            "its time zone's offset depends on the date, and it has no date", text);
                }
                return (time != null && named instanceof ZoneOffset fixed) ? time.atOffset(fixed) : time;
            }
            if (named != null) {
                return Times.inZone(time == null ? date.atStartOfDay() : date.atTime(time), named);
            }
            return time == null ? date : date.atTime(time);
        }
    }
}
