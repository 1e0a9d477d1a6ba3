package dev.xshred.engine.rows;

import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.xml.Fragment;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares the values of rows. */
public final class StoredValues {
    private StoredValues() {}

    /** Whether two values differ in nothing but what a database does not keep: scale, offset, or XML formatting. */
    public static boolean same(@Nullable Object one, @Nullable Object other, Kind kind) {
        if (Objects.deepEquals(one, other)) {
            return true;
        }
        if (one instanceof BigDecimal left && other instanceof BigDecimal right) {
            return left.compareTo(right) == 0;
        }
        if (one instanceof OffsetDateTime left && other instanceof OffsetDateTime right) {
            return left.isEqual(right);
        }
        if (one instanceof Float left && other instanceof Number right) {
            return left.equals(right.floatValue());
        }
        return kind == Kind.XML
                && one instanceof String left
                && other instanceof String right
                && Fragment.same(left, right);
    }

    /**
     * Whether a row of a shared table has nothing but its key. It then only refers to the stored row, and sets no
     * values.
     */
    public static boolean isBare(Table table, Row row) {
        for (int i = 0; i < row.size(); i++) {
            Column column = table.columns().get(i);
            if (row.get(i) != null && column.audit() == null && !table.key().contains(column.name())) {
                return false;
            }
        }
        return true;
    }
}
