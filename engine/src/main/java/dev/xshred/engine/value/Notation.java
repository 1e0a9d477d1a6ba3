package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How a contract says that numbers and dates are written. The contract's locale and formats take precedence over the
 * built-in ones.
 */
public final class Notation {
    /** XML Schema's formats, and any other that is unambiguous. */
    public static final Notation STANDARD = new Notation(null, List.of(), null);

    /** As {@link #STANDARD}, for constants in the contract: a time without an offset is UTC. */
    public static final Notation STANDARD_IN_UTC = new Notation(null, List.of(), ZoneOffset.UTC);

    /** Bounds the work that one value can cause. */
    private static final int LONGEST_TIME = 500;

    private static final int USUAL_PIVOT_YEAR = 2000;

    private final NumberReader numbers;
    private final DateReader dates;
    private final TimeReader times;
    private final List<TimeFormat> formats;
    private final @Nullable ZoneId zone;
    private final ZoneNames zoneNames;
    private final List<Locale> locales;
    private final List<String> patterns;
    private final @Nullable Integer pivotYear;

    /** The notation of the remaining locales, which is tried when this one finds a value invalid. */
    private final @Nullable Notation next;

    /**
     * @param formats patterns that {@link #checkFormat} accepts
     * @param zone the time zone of times without an offset
     */
    public Notation(@Nullable Locale locale, List<String> formats, @Nullable ZoneId zone) {
        this(locale, locale == null ? List.of() : List.of(locale), formats, zone, null);
    }

    /** Each value is parsed with the first of the locales in which it is valid. */
    public static Notation of(
            List<Locale> locales, List<String> formats, @Nullable ZoneId zone, @Nullable Integer pivotYear) {
        return new Notation(locales.isEmpty() ? null : locales.get(0), locales, formats, zone, pivotYear);
    }

    private Notation(
            @Nullable Locale locale,
            List<Locale> locales,
            List<String> formats,
            @Nullable ZoneId zone,
            @Nullable Integer pivotYear) {
        this.pivotYear = pivotYear;
        this.locales = locales;
        this.patterns = formats;
        this.next = locales.size() > 1 ? of(locales.subList(1, locales.size()), formats, zone, pivotYear) : null;
        this.numbers = new NumberReader(locale);
        this.dates = new DateReader(
                locale, formats.isEmpty() ? DateReader.Order.UNKNOWN : DateReader.Order.FORMATS_ONLY, pivotYear);
        this.zoneNames = new ZoneNames(zone, locale == null ? Locale.ENGLISH : locale);
        this.times = new TimeReader(dates, zoneNames);
        this.formats = formats.stream()
                .map(pattern -> TimeFormat.of(
                        pattern,
                        locale == null ? Locale.ENGLISH : locale,
                        zone,
                        pivotYear == null ? USUAL_PIVOT_YEAR : pivotYear))
                .toList();
        this.zone = zone;
    }

    /** Throws {@link IllegalArgumentException} unless the pattern reads back all that it writes. */
    public static void checkFormat(String pattern) {
        TimeFormat.of(pattern, Locale.ENGLISH, null, USUAL_PIVOT_YEAR);
    }

    /** A quick test that rules out most words and codes, such as {@code A17}, far more cheaply than a failed parse. */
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
        return next == null ? this : of(locales.subList(0, 1), patterns, zone, pivotYear);
    }

    /**
     * Reads a trimmed text as a {@code LocalDate}, {@code LocalDateTime}, {@code OffsetDateTime}, {@code LocalTime} or
     * {@code OffsetTime}, or throws {@link InvalidValue}.
     */
    public Temporal time(String text) {
        if (text.length() > LONGEST_TIME) {
            throw InvalidValue.invalid("too long for a date or a time", text);
        }
        for (TimeFormat format : formats) {
            Temporal time = format.read(text, zoneNames);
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
        for (TimeFormat format : formats) {
            try {
                texts.add(format.write(time));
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
}
