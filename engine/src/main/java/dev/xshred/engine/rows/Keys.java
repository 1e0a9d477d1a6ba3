package dev.xshred.engine.rows;

import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The canonical text form of a key, whichever way it arrived. Ledgers store it, so it must never change. */
public final class Keys {
    private Keys() {}

    /** A single part is not escaped. Several are joined by {@code |}, with {@code \} escaping. */
    public static String spell(List<?> parts) {
        if (parts.size() == 1) {
            return part(parts.get(0));
        }
        StringJoiner key = new StringJoiner("|");
        for (Object part : parts) {
            key.add(part(part).replace("\\", "\\\\").replace("|", "\\|"));
        }
        return key.toString();
    }

    /** Returns null if any part is null, as can happen in a foreign key or in a table without a primary key. */
    public static @Nullable String spellIfWhole(Row key) {
        List<Object> parts = new ArrayList<>(key.size());
        for (int i = 0; i < key.size(); i++) {
            Object part = key.get(i);
            if (part == null) {
                return null;
            }
            parts.add(part);
        }
        return spell(parts);
    }

    /** Undoes {@link #spell} for a key that should have this many parts. Another key may give more or fewer. */
    public static List<String> parts(String key, int expected) {
        if (expected == 1) {
            return List.of(key);
        }
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        boolean escaped = false;
        for (int i = 0; i < key.length(); i++) {
            char c = key.charAt(i);
            if (escaped || (c != '\\' && c != '|')) {
                part.append(c);
            } else if (c == '|') {
                parts.add(part.toString());
                part.setLength(0);
            }
            escaped = !escaped && c == '\\';
        }
        parts.add(part.toString());
        return parts;
    }

    // Normalises scale and offset, which may differ between sources for the same key.
    private static String part(Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().toPlainString();
        }
        if (value instanceof OffsetDateTime moment) {
            return Spelling.of(moment.withOffsetSameInstant(ZoneOffset.UTC));
        }
        return Spelling.of(value);
    }
}
