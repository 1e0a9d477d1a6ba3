package dev.xshred.database.dialect;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Table;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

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

    /** As {@link #of}, with whatever is missing as the loader would create it. */
    public static BoundTable supposed(Table table, StoredSchema schema, Dialect dialect) {
        StoredTable found = schema.table(table.name())
                .orElseGet(() -> new StoredTable(
                        new StoredTable.Name(String.valueOf(schema.name()), table.name()),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of(),
                        Set.of(),
                        StoredTable.Traits.PLAIN));
        Stream<StoredColumn> added = table.columns().stream()
                .filter(column -> found.column(column.name()).isEmpty())
                .map(column -> StoredColumn.plain(
                        column.name(),
                        dialect.target().typeName(column.type(), TargetDialect.Use.VALUE),
                        column.type()));
        StoredTable whole = new StoredTable(
                found.name(),
                Stream.concat(found.columns().stream(), added).toList(),
                found.indexes(),
                found.references(),
                found.referrers(),
                found.privileges(),
                found.traits());
        return of(table, schema.with(List.of(whole)), dialect);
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
