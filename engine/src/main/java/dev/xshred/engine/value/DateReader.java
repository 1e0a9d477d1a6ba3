package dev.xshred.engine.value;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.FormatStyle;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the date at the start of a text, in any format that is unambiguous under the contract. */
final class DateReader {
    private static final String SEPARATORS = "-/.";
    private static final Set<String> ORDINALS = Set.of("st", "nd", "rd", "th");
    private static final List<TextStyle> STYLES =
            List.of(TextStyle.FULL, TextStyle.SHORT, TextStyle.FULL_STANDALONE, TextStyle.SHORT_STANDALONE);

    /** How to read {@code 3/4/2024}. */
    enum Order {
        DAY_FIRST,
        MONTH_FIRST,
        /** Whichever gives a date, if only one does. */
        UNKNOWN,
        /** Reject it: none of the contract's formats matched, and guessing an order could contradict them. */
        FORMATS_ONLY
    }

    private final Order order;
    private final @Nullable Integer pivotYear;
    private final Map<String, Integer> months = new HashMap<>(Map.of("sept", 9));
    private final Map<String, DayOfWeek> weekdays = new HashMap<>();

    /** @param pivotYear the first of the hundred years that two digits can mean */
    DateReader(@Nullable Locale locale, Order withoutLocale, @Nullable Integer pivotYear) {
        this.pivotYear = pivotYear;
        order = locale == null ? withoutLocale : orderOf(locale, withoutLocale);
        learnNames(Locale.ENGLISH);
        if (locale != null) {
            learnNames(locale);
        }
    }

    private static Order orderOf(Locale locale, Order ifYearFirst) {
        String pattern = DateTimeFormatterBuilder.getLocalizedDateTimePattern(
                FormatStyle.SHORT, null, IsoChronology.INSTANCE, locale);
        if (pattern.indexOf('y') < pattern.indexOf('M')) {
            return ifYearFirst;
        }
        return pattern.indexOf('d') < pattern.indexOf('M') ? Order.DAY_FIRST : Order.MONTH_FIRST;
    }

    private void learnNames(Locale locale) {
        for (TextStyle style : STYLES) {
            for (Month month : Month.values()) {
                months.put(bare(month.getDisplayName(style, locale)), month.getValue());
            }
            for (DayOfWeek day : DayOfWeek.values()) {
                weekdays.put(bare(day.getDisplayName(style, locale)), day);
            }
        }
    }

    private static String bare(String name) {
        return name.replace(".", "").toLowerCase(Locale.ROOT);
    }

    /** Whether a date can start with this word, in lower case. */
    boolean knows(String word) {
        return months.containsKey(word) || weekdays.containsKey(word);
    }

    /** Throws {@link java.time.DateTimeException} for a day that does not exist. */
    LocalDate read(TimeCursor in) {
        if (in.digits() > 0) {
            return startingWithNumber(in);
        }
        String word = in.word();
        DayOfWeek weekday = weekdays.get(word);
        if (weekday == null || months.containsKey(word)) {
            return startingWithMonth(word, in);
        }
        skipPunctuation(in);
        LocalDate date = in.digits() > 0 ? startingWithNumber(in) : startingWithMonth(in.word(), in);
        if (date.getDayOfWeek() != weekday) {
            throw InvalidValue.invalid("the date does not fall on the weekday named", in.text());
        }
        return date;
    }

    private LocalDate startingWithNumber(TimeCursor in) {
        int digits = in.digits();
        if (digits == 8 || digits == 14) {
            int year = in.number(4);
            // Outside these years, eight digits are more likely ddMMyyyy or MMddyyyy than yyyyMMdd.
            if (year < 1700 || year > 2199) {
                throw in.unreadable();
            }
            return LocalDate.of(year, in.number(2), in.number(2));
        }
        return digits == 4 ? startingWithYear(in) : endingWithYear(in);
    }

    private LocalDate startingWithYear(TimeCursor in) {
        int year = in.number(4);
        char separator = in.peek(0);
        if (!in.takeAny(SEPARATORS + " ")) {
            throw in.unreadable();
        }
        int month = in.digits() > 0 ? in.field() : month(in.word(), in);
        if (!in.take(separator)) {
            throw in.unreadable();
        }
        return LocalDate.of(year, month, in.field());
    }

    private LocalDate endingWithYear(TimeCursor in) {
        int first = in.field();
        skipOrdinal(in);
        char separator = in.peek(0);
        skipPunctuation(in);
        if (in.digits() == 0) {
            int month = month(in.word(), in);
            skipPunctuation(in);
            return LocalDate.of(year(in), month, first);
        }
        int second = in.field();
        if (SEPARATORS.indexOf(separator) < 0 || !in.take(separator)) {
            throw in.unreadable();
        }
        in.skipSpace();
        if (in.digits() == 2 && order == Order.UNKNOWN) {
            throw InvalidValue.ambiguous(
                    "the year has two digits, and may be any of the three numbers; name \"formats\"", in.text());
        }
        int year = year(in);
        return isDayFirst(first, second, in) ? LocalDate.of(year, second, first) : LocalDate.of(year, first, second);
    }

    private boolean isDayFirst(int first, int second, TimeCursor in) {
        return switch (order) {
            case DAY_FIRST -> true;
            case MONTH_FIRST -> false;
            case FORMATS_ONLY -> throw InvalidValue.invalid("not a date in any of the contract's formats", in.text());
            case UNKNOWN -> {
                if (first <= 12 && second <= 12 && first != second) {
                    throw InvalidValue.ambiguous(
                            "the day and the month cannot be told apart; name \"formats\" or a \"locale\"", in.text());
                }
                yield first > 12;
            }
        };
    }

    private LocalDate startingWithMonth(String name, TimeCursor in) {
        int month = month(name, in);
        skipPunctuation(in);
        int day = in.field();
        skipOrdinal(in);
        skipPunctuation(in);
        return LocalDate.of(year(in), month, day);
    }

    private int month(String name, TimeCursor in) {
        Integer month = months.get(name);
        if (month == null) {
            throw in.unreadable();
        }
        return month;
    }

    private int year(TimeCursor in) {
        if (in.digits() <= 2 && in.peek(in.digits()) == ':') {
            throw InvalidValue.invalid("the date has no year", in.text());
        }
        if (in.digits() == 2 && pivotYear != null) {
            return pivotYear + Math.floorMod(in.number(2) - pivotYear, 100);
        }
        if (in.digits() == 2) {
            throw InvalidValue.ambiguous("the year has two digits; name \"formats\", or a \"pivot_year\"", in.text());
        }
        if (in.digits() != 4) {
            throw in.unreadable();
        }
        return in.number(4);
    }

    private static void skipOrdinal(TimeCursor in) {
        int before = in.position();
        if (!ORDINALS.contains(in.word())) {
            in.moveTo(before);
        }
    }

    private static void skipPunctuation(TimeCursor in) {
        in.takeAny(SEPARATORS);
        in.take(',');
        in.skipSpace();
    }
}
