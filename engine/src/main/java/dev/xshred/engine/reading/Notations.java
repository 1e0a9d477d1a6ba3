package dev.xshred.engine.reading;

import dev.xshred.engine.value.Notation;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the keys that say how numbers and dates are written. */
final class Notations {
    static final List<String> KEYS = List.of("locale", "formats", "zone", "pivot_year");

    private Notations() {}

    /** @param setting gives the entry for each of the {@link #KEYS} */
    static Notation read(Function<String, JsonEntry> setting) {
        JsonEntry locale = setting.apply("locale");
        List<String> patterns =
                setting.apply("formats").items().stream().map(Notations::format).toList();
        List<Locale> locales = locale.json().isNull()
                ? List.of()
                : locale.items().stream().map(Notations::locale).toList();
        return Notation.of(locales, patterns, zone(setting.apply("zone")), pivotYear(setting.apply("pivot_year")));
    }

    private static @Nullable Integer pivotYear(JsonEntry entry) {
        int year = entry.json().asInt(0);
        if (entry.isPresent() && (year < 1000 || year > 9900)) {
            throw entry.wrong("give the first of the hundred years that two digits can mean, such as 1950");
        }
        return entry.isPresent() ? year : null;
    }

    private static String format(JsonEntry entry) {
        try {
            Notation.checkFormat(entry.text());
            return entry.text();
        } catch (IllegalArgumentException e) {
            throw entry.wrong("not a date format: " + e.getMessage());
        }
    }

    private static Locale locale(JsonEntry entry) {
        Locale locale = Locale.forLanguageTag(entry.text().strip().replace('_', '-'));
        if (locale.getLanguage().isEmpty()
                || !Arrays.asList(Locale.getAvailableLocales()).contains(locale)) {
            throw entry.wrong("unknown locale " + entry.text() + "; give a tag such as en-US, en-GB or de-DE");
        }
        return locale;
    }

    private static @Nullable ZoneId zone(JsonEntry entry) {
        try {
            return entry.isPresent() ? ZoneId.of(entry.text().strip()) : null;
        } catch (DateTimeException e) {
            throw entry.wrong("unknown zone " + entry.text() + "; give one such as UTC, +02:00 or Europe/Berlin");
        }
    }
}
