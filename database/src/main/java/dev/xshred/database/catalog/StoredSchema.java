package dev.xshred.database.catalog;

import dev.xshred.engine.layout.Table;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one schema holds of some wanted tables.
 *
 * @param name null only where there is no database to ask for the login's default
 */
public record StoredSchema(@Nullable String name, boolean exists, List<StoredTable> tables) {
    /** A schema about which nothing is known, for printing definitions without a database. */
    public static StoredSchema empty(@Nullable String name) {
        return new StoredSchema(name, name == null, List.of());
    }

    public Optional<StoredTable> table(String wanted) {
        return StoredTable.named(tables, table -> table.name().table(), wanted);
    }

    /** Those of the tables and of their columns that it lacks, by name. */
    public List<String> missing(List<Table> wanted) {
        return wanted.stream()
                .flatMap(table -> table(table.name())
                        .map(stored -> table.columns().stream()
                                .filter(column -> stored.column(column.name()).isEmpty())
                                .map(column -> table.name() + "." + column.name()))
                        .orElse(Stream.of(table.name())))
                .toList();
    }
}
