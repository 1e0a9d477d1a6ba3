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
                .map(column -> required(stored, column.name()))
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

    /** The columns whose values a link to one of its rows holds: its id, or else its key. */
    public List<StoredColumn> identity() {
        return table.id() == null ? key() : List.of(required(stored, table.id()));
    }

    /** The key as rows hold it, with a text in place of each id. */
    public List<StoredColumn> naturalKey() {
        return table.key().stream()
                .map(name -> table.column(name).refers() == null
                        ? column(name)
                        : StoredColumn.plain(name, "text", table.column(name).type()))
                .toList();
    }

    private static StoredColumn required(StoredTable stored, String name) {
        return stored.column(name)
                .orElseThrow(() -> new SetupException("table " + stored.name() + " has no column " + name));
    }
}
