package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Maps codes to values. A code matches exactly or, failing that, ignoring case if that is unambiguous. */
public final class Lookup {

    private final String name;
    private final LinkedHashMap<String, @Nullable Object> entries;
    private final Map<String, @Nullable Object> inAnyCase = new HashMap<>();

    public Lookup(String name, Map<String, @Nullable Object> entries) {
        this.name = name;
        this.entries = new LinkedHashMap<>(entries);
        Set<String> disputed = new HashSet<>();
        entries.forEach((code, value) -> {
            String folded = fold(code);
            if (inAnyCase.containsKey(folded) && !Objects.equals(inAnyCase.get(folded), value)) {
                disputed.add(folded);
            }
            inAnyCase.put(folded, value);
        });
        inAnyCase.keySet().removeAll(disputed);
    }

    public String name() {
        return name;
    }

    public Map<String, @Nullable Object> entries() {
        return Collections.unmodifiableMap(entries);
    }

    public boolean has(String code) {
        return entries.containsKey(code) || inAnyCase.containsKey(fold(code));
    }

    /** Throws {@link InvalidValue} for an unknown code. The empty code is null unless the lookup lists it. */
    public @Nullable Object get(String code) {
        Object value = entries.get(code);
        if (value != null || entries.containsKey(code)) {
            return value;
        }
        String folded = fold(code);
        if (!code.isEmpty() && !inAnyCase.containsKey(folded)) {
            throw new InvalidValue(FindingCode.UNKNOWN_CODE, "the code is not in the lookup " + name, null, code);
        }
        return inAnyCase.get(folded);
    }

    /** The same codes with each value converted. */
    public Lookup converted(UnaryOperator<Object> conversion) {
        Map<String, @Nullable Object> converted = new LinkedHashMap<>();
        entries.forEach((code, value) -> converted.put(code, value == null ? null : conversion.apply(value)));
        return new Lookup(name, converted);
    }

    private static String fold(String code) {
        return LetterCase.lower(Texts.trim(code));
    }
}
