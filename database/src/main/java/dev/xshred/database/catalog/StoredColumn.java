package dev.xshred.database.catalog;

import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Leniency;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column as the database has it.
 *
 * @param sqlType the database's own spelling of the type
 * @param type the nearest type of a contract; null if there is none. A decimal of precision 0 has no limits
 * @param collation as SQL text, where the column has one of its own, or texts that differ may be equal
 */
public record StoredColumn(
        String name,
        String sqlType,
        @Nullable ColumnType type,
        @Nullable String collation,
        boolean nullable,
        @Nullable Default fallback,
        Generation generation,
        Narrowing narrowing) {

    /** @param constant whether every row gets the same value, unlike from a clock or a sequence */
    public record Default(String sql, boolean constant) {}

    public enum Generation {
        NONE,
        IDENTITY,
        COMPUTED
    }

    /** A limit that {@link ColumnType} cannot express, such as a code page or a range that starts at 0. */
    public interface Narrowing {
        Narrowing NONE = (value, leniency) -> value;

        /**
         * @param value already fits the column's {@code type}
         * @return exactly what the column will hold
         * @throws dev.xshred.engine.value.InvalidValue if it cannot hold the value
         */
        Object fit(Object value, Leniency leniency);
    }

    /** A nullable column with nothing special about it. */
    public static StoredColumn plain(String name, String sqlType, ColumnType type) {
        return new StoredColumn(name, sqlType, type, null, true, null, Generation.NONE, Narrowing.NONE);
    }

    public StoredColumn with(String otherName, boolean isNullable) {
        return new StoredColumn(otherName, sqlType, type, collation, isNullable, fallback, generation, narrowing);
    }

    /** The type of a column that has passed the checks against a contract. */
    public ColumnType knownType() {
        return Objects.requireNonNull(type);
    }

    /** The default that stands in for a null, which only a NOT NULL column has. */
    public @Nullable Default forNull() {
        return nullable ? null : fallback;
    }

    /** Whether a null gets another value each time that it is written, as from a clock or a sequence. */
    public boolean nullVaries() {
        Default forNull = forNull();
        return forNull != null && !forNull.constant();
    }

    /** Whether the database gives it a value when a row is inserted without one. */
    public boolean fillsItself() {
        return fallback != null || generation != Generation.NONE;
    }

    /** Whether that value differs from row to row, as that of an identity, a sequence or a clock does. */
    public boolean isGenerated() {
        return generation != Generation.NONE || (fallback != null && !fallback.constant());
    }
}
