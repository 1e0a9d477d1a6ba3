package dev.xshred.database.dialect;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Table;
import java.util.List;

/**
 * A contract's table together with the real one.
 *
 * @param sql the qualified, quoted name
 * @param columns the real columns, in the order of a row's values
 */
public record BoundTable(Table table, StoredTable stored, String sql, List<StoredColumn> columns) {
    /** @throws SetupException if the table or one of its columns is missing */
    public static BoundTable of(Table table, StoredSchema schema, Dialect dialect) {
        StoredTable stored = schema.table(table.name())
                .orElseThrow(() -> new SetupException("table " + schema.name() + "." + table.name() + " is missing"));
        List<StoredColumn> columns = table.columns().stream()
                .map(column -> stored.column(column.name())
                        .orElseThrow(
                                () -> new SetupException("table " + stored.name() + " has no column " + column.name())))
                .toList();
        return new BoundTable(
                table,
                stored,
                dialect.qualify(stored.name().schema(), stored.name().table()),
                columns);
    }

    public StoredColumn column(String name) {
        return columns.get(table.indexOf(name));
    }

    public List<StoredColumn> columns(List<String> names) {
        return names.stream().map(this::column).toList();
    }

    public List<StoredColumn> key() {
        return columns(table.key());
    }
}
