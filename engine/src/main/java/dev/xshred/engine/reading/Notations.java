package dev.xshred.engine.reading;

import dev.xshred.engine.value.Notation;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads {@code locale}, {@code formats} and {@code zone}. */
final class Notations {
    private Notations() {}

    static Notation read(JsonEntry locale, JsonEntry formats, JsonEntry zone) {
        List<String> patterns = formats.items().stream().map(Notations::format).toList();
        List<Locale> locales = locale.json().isNull()
                ? List.of()
                : locale.items().stream().map(Notations::locale).toList();
        return Notation.of(locales, patterns, zone(zone));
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
