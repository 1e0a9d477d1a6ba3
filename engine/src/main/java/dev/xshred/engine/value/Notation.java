package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;
import java.math.BigDecimal;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a contract says that numbers and dates are written. What it names wins over every other spelling. */
public final class Notation {
    /** XML Schema's spellings, and any other that has one meaning. */
    public static final Notation STANDARD = new Notation(null, List.of(), null);

    /** As {@link #STANDARD}, for values that no document gave: a time without an offset is UTC. */
    public static final Notation STANDARD_IN_UTC = new Notation(null, List.of(), ZoneOffset.UTC);

    /** Bounds the work that one value can cause. */
    private static final int LONGEST_TIME = 500;

    private final NumberReader numbers;
    private final DateReader dates;
    private final TimeReader times;
    private final List<DateTimeFormatter> formats;
    private final @Nullable ZoneId zone;
    private final ZoneNames zoneNames;
    private final List<Locale> locales;
    private final List<String> patterns;

    /** Reads what this one finds invalid. */
    private final @Nullable Notation next;

    /**
     * @param formats patterns that {@link #checkFormat} accepts
     * @param zone where a time without an offset was read off the clock
     */
    public Notation(@Nullable Locale locale, List<String> formats, @Nullable ZoneId zone) {
        this(locale, locale == null ? List.of() : List.of(locale), formats, zone);
    }

    /** Each value is read as the first of the locales writes it that gives it a meaning. */
    public static Notation of(List<Locale> locales, List<String> formats, @Nullable ZoneId zone) {
        return new Notation(locales.isEmpty() ? null : locales.get(0), locales, formats, zone);
    }

    private Notation(@Nullable Locale locale, List<Locale> locales, List<String> formats, @Nullable ZoneId zone) {
        this.locales = locales;
        this.patterns = formats;
        this.next = locales.size() > 1 ? of(locales.subList(1, locales.size()), formats, zone) : null;
        this.numbers = new NumberReader(locale);
        this.dates =
                new DateReader(locale, formats.isEmpty() ? DateReader.Order.UNKNOWN : DateReader.Order.FORMATS_ONLY);
        this.times = new TimeReader(dates);
        this.formats = formats.stream()
                .map(pattern -> formatter(pattern, locale == null ? Locale.ENGLISH : locale))
                .toList();
        this.zone = zone;
        this.zoneNames = new ZoneNames(formats.isEmpty() ? null : zone, locale == null ? Locale.ENGLISH : locale);
    }

    /** Throws {@link IllegalArgumentException} unless the pattern reads back all that it writes. */
    public static void checkFormat(String pattern) {
        DateTimeFormatter format = formatter(pattern, Locale.ENGLISH);
        TemporalAccessor parsed;
        try {
            parsed = format.parse(
                    format.format(LocalDateTime.of(2024, 11, 25, 16, 35, 45).atZone(ZoneOffset.UTC)));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("its fields cannot be told apart", e);
        }
        boolean date = parsed.query(TemporalQueries.localDate()) != null;
        boolean time = parsed.query(TemporalQueries.localTime()) != null;
        boolean partOfDate = List.of(ChronoField.YEAR, ChronoField.MONTH_OF_YEAR, ChronoField.DAY_OF_MONTH).stream()
                .anyMatch(parsed::isSupported);
        boolean partOfTime = List.of(ChronoField.HOUR_OF_AMPM, ChronoField.MINUTE_OF_HOUR).stream()
                .anyMatch(parsed::isSupported);
        if (date != partOfDate || time != partOfTime || !(date || time)) {
            throw new IllegalArgumentException("it gives no whole date or time (yyyy is the year, MM the month,"
                    + " dd the day, HH the hour, mm the minute; hh needs a for AM or PM)");
        }
    }

    private static DateTimeFormatter formatter(String pattern, Locale locale) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                // A strict yyyy is a year of an era, and resolves only with one.
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(locale)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** False for most words and codes, such as {@code A17}, for a small part of what a failed reading costs. */
    public boolean mayBeNumberOrTime(String text) {
        return Texts.hasDigit(text)
                && (!Character.isLetter(text.charAt(0))
                        || !formats.isEmpty()
                        || dates.knows(new TimeCursor(text).word()));
    }

    /** Reads a trimmed text, or throws {@link InvalidValue}. */
    public BigDecimal number(String text) {
        try {
            return numbers.read(text);
        } catch (InvalidValue fault) {
            return later(fault, other -> other.number(text));
        }
    }

    private <T> T later(InvalidValue fault, Function<Notation, T> reading) {
        if (next == null || !fault.code().equals(FindingCode.INVALID)) {
            throw fault;
        }
        return reading.apply(next);
    }

    public List<Locale> locales() {
        return locales;
    }

    /** Without its later locales. */
    public Notation first() {
        return next == null ? this : new Notation(locales.get(0), patterns, zone);
    }

    /**
     * Reads a trimmed text as a {@code LocalDate}, {@code LocalDateTime}, {@code OffsetDateTime}, {@code LocalTime} or
     * {@code OffsetTime}, or throws {@link InvalidValue}.
     */
    public Temporal time(String text) {
        if (text.length() > LONGEST_TIME) {
            throw InvalidValue.invalid("too long for a date or a time", text);
        }
        for (DateTimeFormatter format : formats) {
            Temporal time = formatted(text, format);
            if (time != null) {
                return time;
            }
        }
        try {
            return times.read(text);
        } catch (InvalidValue fault) {
            return later(fault, other -> other.time(text));
        }
    }

    /** A date or time in each of the contract's formats that has fields for it. Some may leave a part out. */
    public List<String> formatted(Temporal time) {
        List<String> texts = new ArrayList<>();
        for (DateTimeFormatter format : formats) {
            try {
                texts.add(format.format(time));
            } catch (DateTimeException otherFields) {
                // It is a format for another type of column.
            }
        }
        return texts;
    }

    @Nullable
    ZoneId zone() {
        return zone;
    }

    private @Nullable Temporal formatted(String text, DateTimeFormatter format) {
        ParsePosition position = new ParsePosition(0);
        TemporalAccessor parsed;
        try {
            // The first only spares the cost of an exception, yet throws one itself for an offset such as +25:00.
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
                throw InvalidValue.ambiguous("without a date, its zone has no one offset", text);
            }
            return (time != null && named instanceof ZoneOffset fixed) ? time.atOffset(fixed) : time;
        }
        if (named != null) {
            return Times.inZone(time == null ? date.atStartOfDay() : date.atTime(time), named);
        }
        return time == null ? date : date.atTime(time);
    }
}
