package dev.xshred.engine.value;

import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Resolves time zone names such as EST to offsets. Java's parser takes a name for any region that ever used it, and
 * then applies that region's summer time: it reads BST as Bougainville's, and EST in August as EDT.
 */
final class ZoneNames {
    private static final Pattern WITH_OFFSET = Pattern.compile("(?i)(GMT|UTC?)[+-]\\d");
    private static final Pattern NO_LETTERS = Pattern.compile("\\P{L}+");

    /** Hours from UTC. Those with several meanings in wide use, such as BST, CST and IST, are left out. */
    private static final Map<String, Integer> KNOWN = Map.ofEntries(
            Map.entry("UT", 0),
            Map.entry("UTC", 0),
            Map.entry("GMT", 0),
            Map.entry("WET", 0),
            Map.entry("WEST", 1),
            Map.entry("CET", 1),
            Map.entry("CEST", 2),
            Map.entry("EET", 2),
            Map.entry("EEST", 3),
            Map.entry("EST", -5),
            Map.entry("EDT", -4),
            Map.entry("CDT", -5),
            Map.entry("MST", -7),
            Map.entry("MDT", -6),
            Map.entry("PST", -8),
            Map.entry("PDT", -7),
            Map.entry("JST", 9),
            Map.entry("AEST", 10),
            Map.entry("AEDT", 11),
            Map.entry("NZST", 12),
            Map.entry("NZDT", 13));

    private final @Nullable ZoneId own;

    private final Locale locale;

    ZoneNames(@Nullable ZoneId own, Locale locale) {
        this.own = own;
        this.locale = locale;
    }

    /** The names of the contract's zone, each with whether it is that of summer time. */
    private Map<String, Boolean> ownNames() {
        Map<String, Boolean> names = new HashMap<>();
        // A fixed offset has no name, though Java calls it GMT+03:00.
        if (own != null && !(own instanceof ZoneOffset)) {
            TimeZone zone = TimeZone.getTimeZone(own);
            for (int style : new int[] {TimeZone.SHORT, TimeZone.LONG}) {
                names.put(words(zone.getDisplayName(true, style, locale)), true);
                names.put(words(zone.getDisplayName(false, style, locale)), false);
            }
            names.remove(" GMT ");
        }
        return names;
    }

    /**
     * @param parsed what Java made of the name
     * @param day null for a time of day alone
     * @throws InvalidValue if the name has several meanings
     */
    ZoneId meant(String text, ZoneId parsed, @Nullable LocalDate day) {
        boolean isRegion = parsed.getId().contains("/")
                && text.toUpperCase(Locale.ROOT).contains(parsed.getId().toUpperCase(Locale.ROOT));
        if (isRegion
                || (parsed.getRules().isFixedOffset()
                        && WITH_OFFSET.matcher(text).find())) {
            return parsed.normalized();
        }
        return named(text, day);
    }

    /** The offset of the zone whose name is among the text's words. */
    ZoneOffset named(String text, @Nullable LocalDate day) {
        String words = words(text);
        for (Map.Entry<String, Boolean> name : ownNames().entrySet()) {
            if (own != null && day != null && words.contains(name.getKey())) {
                return offsetOf(own.getRules(), day, name.getValue(), text);
            }
        }
        return KNOWN.entrySet().stream()
                .filter(name -> words.contains(" " + name.getKey() + " "))
                .map(name -> ZoneOffset.ofHours(name.getValue()))
                .reduce((one, another) -> {
                    throw ambiguous(text);
                })
                .orElseThrow(() -> ambiguous(text));
    }

    /** A daylight saving name has an offset only on a day when the zone observed daylight saving time. */
    private static ZoneOffset offsetOf(ZoneRules rules, LocalDate day, boolean summer, String text) {
        for (LocalDate midnight : new LocalDate[] {day, day.plusDays(1)}) {
            var moment = midnight.atStartOfDay().toInstant(rules.getOffset(midnight.atStartOfDay()));
            if (!summer || rules.isDaylightSavings(moment)) {
                return summer ? rules.getOffset(moment) : rules.getStandardOffset(moment);
            }
        }
        throw InvalidValue.invalid("it names summer time on a day without it", text);
    }

    private static InvalidValue ambiguous(String text) {
        return InvalidValue.ambiguous(
                "its time zone name is unknown or ambiguous; set the \"zone\", such as Europe/London", text);
    }

    private static String words(String text) {
        return NO_LETTERS.matcher(" " + text.toUpperCase(Locale.ROOT) + " ").replaceAll(" ");
    }
}
