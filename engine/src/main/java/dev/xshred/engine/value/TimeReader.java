package dev.xshred.engine.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a date, a time of day or both, with or without an offset. */
final class TimeReader {
    private static final long NANOS_PER_SECOND = 1_000_000_000L;
    private static final long NANOS_PER_DAY = 86_400 * NANOS_PER_SECOND;

    /** As the date command and many logs write it: Tue Mar 05 10:00:00 UTC 2024. */
    private static final Pattern YEAR_LAST =
            Pattern.compile("(\\p{L}[\\p{L}\\s.,]*\\d\\d?(?:\\s+\\p{L}+)?)\\s+(\\d\\d?:\\d\\d.*?)\\s+(\\d{4})");

    private static final Pattern ZONE_NAME = Pattern.compile("[a-z]{2,4}t");

    private final DateReader dates;
    private final ZoneNames zones;

    TimeReader(DateReader dates, ZoneNames zones) {
        this.dates = dates;
        this.zones = zones;
    }

    /** A {@code LocalDate}, {@code LocalDateTime}, {@code OffsetDateTime}, {@code LocalTime} or {@code OffsetTime}. */
    Temporal read(String text) {
        TimeCursor in =
                new TimeCursor(text.isEmpty() || Texts.isDigit(text.charAt(0)) ? text : withYearBeforeClock(text));
        try {
            Temporal time = startsWithClock(in) ? timeOfDay(in) : dateAndTime(in);
            if (!in.atEnd()) {
                throw in.unreadable();
            }
            return time;
        } catch (DateTimeException impossible) {
            throw InvalidValue.invalid("no such date or time", text);
        }
    }

    private static String withYearBeforeClock(String text) {
        Matcher parts = YEAR_LAST.matcher(text);
        return parts.matches() ? parts.replaceFirst("$1 $3 $2") : text;
    }

    private static boolean startsWithClock(TimeCursor in) {
        int digits = in.digits();
        if (digits == 0 || digits > 2) {
            return false;
        }
        if (in.peek(digits) == ':') {
            return true;
        }
        in.moveTo(digits);
        boolean named = halfOfDay(in) != 0;
        in.moveTo(0);
        return named;
    }

    private Temporal timeOfDay(TimeCursor in) {
        LocalTime time = LocalTime.ofNanoOfDay(clock(in) % NANOS_PER_DAY);
        ZoneOffset offset = offset(in, null);
        return offset == null ? time : time.atOffset(offset);
    }

    private Temporal dateAndTime(TimeCursor in) {
        LocalDate date = dates.read(in);
        if (in.atEnd()) {
            return date;
        }
        in.takeAny("Tt,");
        in.skipSpace();
        boolean hasClock = in.digits() > 0;
        long nanos = hasClock ? clock(in) : 0;
        LocalDateTime moment =
                nanos == NANOS_PER_DAY ? date.plusDays(1).atStartOfDay() : date.atTime(LocalTime.ofNanoOfDay(nanos));
        ZoneOffset offset = offset(in, date);
        if (offset == null && !hasClock) {
            throw in.unreadable();
        }
        return offset == null ? moment : moment.atOffset(offset);
    }

    /** Nanoseconds since midnight; XML Schema's 24:00:00 gives a whole day. */
    private static long clock(TimeCursor in) {
        int digits = in.digits();
        boolean compact = digits == 4 || digits == 6;
        int hour = compact ? in.number(2) : in.field();
        boolean hasMinutes = compact || in.take(':');
        int minute = compact ? in.number(2) : hasMinutes ? in.field() : 0;
        boolean hasSeconds = compact ? digits == 6 : hasMinutes && in.take(':');
        int second = hasSeconds ? in.field() : 0;
        int nanos = hasSeconds && in.takeAny(".,") ? fraction(in) : 0;
        char half = halfOfDay(in);
        if (half == 0 && !hasMinutes) {
            throw in.unreadable();
        }
        if (half != 0) {
            // 13:00 PM says the same thing twice; 13:00 AM and 0:30 PM contradict themselves.
            if (half == 'a' ? hour > 12 : hour == 0 || hour > 23) {
                throw new DateTimeException("hour");
            }
            hour = hour % 12 + (half == 'p' ? 12 : 0);
        }
        if (hour == 24 && minute == 0 && second == 0 && nanos == 0) {
            return NANOS_PER_DAY;
        }
        return LocalTime.of(hour, minute, second, nanos).toNanoOfDay();
    }

    private static int fraction(TimeCursor in) {
        int digits = in.digits();
        if (digits == 0) {
            throw in.unreadable();
        }
        int kept = Math.min(digits, 9);
        int nanos = in.number(kept);
        for (int i = kept; i < 9; i++) {
            nanos *= 10;
        }
        for (int i = kept; i < digits; i++) {
            // No column stores nine digits, so make the ninth non-zero to record that non-zero digits followed.
            if (in.number(1) != 0 && nanos % 10 == 0) {
                nanos++;
            }
        }
        return nanos;
    }

    /** Takes AM or PM, and gives its first letter; 0 if neither comes next. */
    private static char halfOfDay(TimeCursor in) {
        int before = in.position();
        in.skipSpace();
        char half = Character.toLowerCase(in.peek(0));
        if (in.takeAny("aApP")) {
            in.take('.');
            if (in.takeAny("mM") && !Character.isLetter(in.peek(0))) {
                in.take('.');
                return half;
            }
        }
        in.moveTo(before);
        return 0;
    }

    private @Nullable ZoneOffset offset(TimeCursor in, @Nullable LocalDate day) {
        if (in.atEnd()) {
            return null;
        }
        in.skipSpace();
        String name = in.word();
        if (!name.isEmpty() && !name.equals("z") && !name.equals("utc") && !name.equals("gmt")) {
            if (in.atEnd() && ZONE_NAME.matcher(name).matches()) {
                return zones.named(in.text(), day);
            }
            throw in.unreadable();
        }
        int sign = in.take('+') ? 1 : in.takeAny("-\u2212") ? -1 : 0;
        if (sign == 0) {
            return name.isEmpty() ? null : ZoneOffset.UTC;
        }
        boolean compact = in.digits() == 4;
        int hours = compact ? in.number(2) : in.field();
        int minutes = compact || in.take(':') ? in.field() : 0;
        return ZoneOffset.ofHoursMinutes(sign * hours, sign * minutes);
    }
}
