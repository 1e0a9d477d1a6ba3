package dev.xshred.engine.rows;

import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.value.Spelling;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A row as it is shown without a database: with natural keys in the place of ids, and no audit columns. */
public final class NamedValues {
    private NamedValues() {}

    public static Map<String, @Nullable Object> of(Layout layout, Table table, Row row) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        forEach(layout, table, row, values::put);
        return values;
    }

    public static void forEach(Layout layout, Table table, Row row, BiConsumer<String, @Nullable Object> values) {
        if (table.id() != null) {
            values.accept(table.id(), naturalKey(table, spelledKey(table, row)));
        }
        for (int i = 0; i < row.size(); i++) {
            Column column = table.columns().get(i);
            if (column.audit() == null) {
                values.accept(
                        column.name(),
                        column.refers() == null
                                ? row.get(i)
                                : naturalKey(layout.table(column.refers()), (String) row.get(i)));
            }
        }
    }

    public static String spelledKey(Table table, Row row) {
        return Keys.spell(table.key().stream()
                .map(column -> row.get(table.indexOf(column)))
                .toList());
    }

    /** A key of one column keeps its type. */
    private static @Nullable Object naturalKey(Table table, @Nullable String spelled) {
        return spelled == null || table.key().size() > 1
                ? spelled
                : Spelling.parse(
                        spelled, table.column(table.key().get(0)).type().kind());
    }
}
