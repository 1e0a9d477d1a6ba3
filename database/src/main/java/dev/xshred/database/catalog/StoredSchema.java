package dev.xshred.database.catalog;

import java.util.List;
import java.util.Optional;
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
}
