package dev.xshred.engine.reading;

import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.engine.syntax.SyntaxError;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A value in a contract's JSON, with the place to name when it is wrong. Asking for the wrong kind of value throws
 * {@link ContractException}.
 */
record JsonEntry(JsonNode json, String place) {
    JsonEntry get(String key) {
        return new JsonEntry(json.path(key), place.isEmpty() ? key : place + "." + key);
    }

    boolean isPresent() {
        return !json.isMissingNode();
    }

    JsonEntry or(JsonEntry fallback) {
        return isPresent() ? this : fallback;
    }

    ContractException wrong(String problem) {
        return new ContractException((place.isEmpty() ? "the contract" : place) + ": " + problem);
    }

    private ContractException notA(String kind) {
        return wrong(isPresent() ? "must be " + kind : "is missing; give " + kind);
    }

    /** Requires an object, and notes each key of it that is not known. */
    JsonEntry withKeys(Collection<String> known, Problems problems) {
        if (!json.isObject()) {
            throw notA("an object");
        }
        for (String key : json.propertyNames()) {
            if (!known.contains(key)) {
                problems.add(wrong("unknown key \"" + key + "\"" + Nearest.hint(key, known)));
            }
        }
        return this;
    }

    /** An object's members in their order; none if it is absent. */
    Map<String, JsonEntry> members() {
        if (isPresent() && !json.isObject()) {
            throw notA("an object");
        }
        Map<String, JsonEntry> members = new LinkedHashMap<>();
        json.propertyNames().forEach(key -> members.put(key, get(key)));
        return members;
    }

    /** A list's items. One value stands for a list of one, and an absent one for none. */
    List<JsonEntry> items() {
        if (!json.isArray()) {
            return isPresent() ? List.of(this) : List.of();
        }
        List<JsonEntry> items = new ArrayList<>();
        for (int i = 0; i < json.size(); i++) {
            items.add(new JsonEntry(json.get(i), place + "[" + i + "]"));
        }
        return items;
    }

    String text() {
        if (!json.isString()) {
            throw notA("a text in quotes");
        }
        return json.stringValue();
    }

    @Nullable
    String textIfPresent() {
        return isPresent() ? text() : null;
    }

    List<String> texts() {
        return items().stream().map(JsonEntry::text).toList();
    }

    /** Also accepts yes, no, on and off, which are booleans in YAML 1.1. */
    boolean isTrue() {
        return isPresent()
                && switch (json.isBoolean() || json.isString() ? json.asString().toLowerCase(Locale.ROOT) : "") {
                    case "true", "yes", "on" -> true;
                    case "false", "no", "off" -> false;
                    default -> throw notA("true or false");
                };
    }

    /** A {@code String}, {@code BigDecimal}, {@code Boolean} or null. */
    @Nullable
    Object scalar() {
        if (json.isContainer() || !isPresent()) {
            throw notA("a text, a number, true, false or null");
        }
        if (json.isNumber()) {
            return json.decimalValue();
        }
        return json.isBoolean() ? (Object) json.booleanValue() : json.isNull() ? null : json.stringValue();
    }

    /** One of the words, in any letter case; the first if absent. */
    String word(String... words) {
        String word = isPresent() ? text().strip().toLowerCase(Locale.ROOT) : words[0];
        if (!List.of(words).contains(word)) {
            throw wrong("must be one of " + String.join(", ", words));
        }
        return word;
    }

    /** The constant that it names, among those given; the first if absent. */
    <E extends Enum<E>> E option(List<E> options) {
        String[] words = options.stream()
                .map(option -> option.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
        return options.get(Arrays.asList(words).indexOf(word(words)));
    }

    /** Parses its text as a path, an expression or a type. */
    <T> T parsed(Function<String, T> parser) {
        String text = text();
        try {
            return parser.apply(text);
        } catch (SyntaxError error) {
            int start = Math.max(0, Math.min(error.offset(), text.length()) - 30);
            String excerpt = text.substring(start, Math.min(text.length(), start + 60));
            throw wrong(error.getMessage() + " (in " + (start > 0 ? "..." : "") + excerpt
                    + (start + 60 < text.length() ? "..." : "") + ")");
        } catch (IllegalArgumentException error) {
            throw wrong(String.valueOf(error.getMessage()));
        }
    }
}
