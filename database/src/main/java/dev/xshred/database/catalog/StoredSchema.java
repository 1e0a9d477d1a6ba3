package dev.xshred.database.catalog;

import dev.xshred.database.Side;
import dev.xshred.engine.layout.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one schema holds of some wanted tables.
 *
 * @param name null only where there is no database to ask for the login's default
 * @param aside those of the wanted tables that go by the side's names
 */
public record StoredSchema(
        @Nullable String name, boolean exists, List<StoredTable> tables, Side side, Set<String> aside) {
    /** A schema about which nothing is known, for printing definitions without a database. */
    public static StoredSchema empty(@Nullable String name) {
        return new StoredSchema(name, name == null, List.of(), Side.LIVE, Set.of());
    }

    public Optional<StoredTable> table(String wanted) {
        return StoredTable.named(tables, table -> table.name().table(), nameOf(wanted));
    }

    /** What a wanted table is called, or would be, but for the case of its letters. */
    public String nameOf(String wanted) {
        return aside.contains(wanted) ? side.name(wanted) : wanted;
    }

    public StoredSchema with(List<StoredTable> others) {
        return new StoredSchema(name, exists, others, side, aside);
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
