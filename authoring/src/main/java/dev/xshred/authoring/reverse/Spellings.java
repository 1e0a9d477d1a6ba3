package dev.xshred.authoring.reverse;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.rows.StoredValues;
import dev.xshred.engine.value.BinaryEncoding;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Lookup;
import dev.xshred.engine.value.Notation;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds a text that a column reads as a given value. */
final class Spellings {
    private Spellings() {}

    /** An existing table may hold a value in another type than the contract's. One that does not convert stays. */
    static Object inType(Object stored, ColumnType type) {
        try {
            return new Conversion(type, Notation.STANDARD_IN_UTC, Fitting.Excess.REJECT, BinaryEncoding.BASE64)
                    .apply(stored instanceof byte[] ? stored : Spelling.of(stored));
        } catch (InvalidValue misfit) {
            return stored;
        }
    }

    /** The first code that gives the value. The empty code stands for no text at all. */
    static Optional<String> code(Lookup lookup, @Nullable Object value, ColumnType type) {
        return lookup.entries().entrySet().stream()
                .filter(entry -> !entry.getKey().isEmpty() && StoredValues.same(entry.getValue(), value, type.kind()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** In the contract's own format where that keeps all of the value, else as XML Schema or the locale has it. */
    static String text(Object value, ColumnMapping column) {
        String standard = Spelling.of(value);
        List<String> candidates = new ArrayList<>();
        if (value instanceof Temporal time) {
            candidates.addAll(column.conversion().notation().formatted(time));
        }
        candidates.add(standard);
        if (value instanceof Number) {
            candidates.add(standard.replace('.', ','));
        } else if (value instanceof byte[] bytes) {
            candidates.add(HexFormat.of().formatHex(bytes));
        }
        return candidates.size() == 1
                ? standard
                : candidates.stream()
                        .filter(text -> readsAs(text, value, column))
                        .findFirst()
                        .orElse(standard);
    }

    static boolean readsAs(String text, Object value, ColumnMapping column) {
        Conversion conversion = column.conversion();
        try {
            Object read = value instanceof BigDecimal ? conversion.notation().number(text) : conversion.apply(text);
            return StoredValues.same(read, value, conversion.type().kind());
        } catch (InvalidValue unreadable) {
            return false;
        }
    }
}
