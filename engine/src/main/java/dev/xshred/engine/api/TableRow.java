package dev.xshred.engine.api;

import dev.xshred.engine.syntax.Nearest;
import java.util.Collections;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row, by its columns' names. A value's class follows from its column's type:
 *
 * <table>
 *   <caption>Classes of values</caption>
 *   <tr><th>Type</th><th>Class</th></tr>
 *   <tr><td>text, xml</td><td>{@code String}</td></tr>
 *   <tr><td>boolean</td><td>{@code Boolean}</td></tr>
 *   <tr><td>smallint, int, bigint</td><td>{@code Short}, {@code Integer}, {@code Long}</td></tr>
 *   <tr><td>decimal, double</td><td>{@code BigDecimal}, {@code Double}</td></tr>
 *   <tr><td>date, time</td><td>{@code LocalDate}, {@code LocalTime}</td></tr>
 *   <tr><td>timestamp, timestamptz</td><td>{@code LocalDateTime}, {@code OffsetDateTime}</td></tr>
 *   <tr><td>uuid, binary</td><td>{@code UUID}, {@code byte[]}</td></tr>
 * </table>
 *
 * <p>There is no database here. So a generated id holds the natural key of its row, and audit columns are left out.
 */
public final class TableRow {
    private final Map<String, @Nullable Object> values;

    TableRow(Map<String, @Nullable Object> values) {
        this.values = Collections.unmodifiableMap(values);
    }

    /**
     * A column's value.
     *
     * @throws IllegalArgumentException if the table has no such column
     */
    public @Nullable Object get(String column) {
        if (!values.containsKey(column)) {
            throw new IllegalArgumentException(
                    "the table has no column " + column + Nearest.hint(column, values.keySet()));
        }
        return values.get(column);
    }

    /**
     * A column's value as the class of its type.
     *
     * @throws ClassCastException if it has another
     */
    public <T> @Nullable T get(String column, Class<T> type) {
        return type.cast(get(column));
    }

    /** All values, in the order of the table's columns. The map cannot be changed. */
    public Map<String, @Nullable Object> asMap() {
        return values;
    }

    /** Holds no values, which may be personal data. */
    @Override
    public String toString() {
        return "Row of " + values.keySet();
    }
}
