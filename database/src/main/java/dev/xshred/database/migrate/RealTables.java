package dev.xshred.database.migrate;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tables in use for two contracts, each under whichever of its two names it has by now. */
final class RealTables {
    final StoredSchema schema;
    private final Counterparts names;
    private final Set<StoredTable.Name> empty = new HashSet<>();

    RealTables(TargetConnection database, TargetSettings settings, Counterparts names) throws SQLException {
        this.names = names;
        this.schema = database.inspect(
                settings.schema(),
                Stream.of(names.from(), names.to())
                        .flatMap(contract -> contract.layout().tables().stream())
                        .toList());
        for (StoredTable table : schema.tables()) {
            if (table.privileges().contains("SELECT")
                    && !table.traits().isView()
                    && !database.exists("SELECT 1 FROM "
                            + database.dialect()
                                    .qualify(table.name().schema(), table.name().table()))) {
                empty.add(table.name());
            }
        }
    }

    /** @param table of the new contract */
    Optional<StoredTable> of(Table table) {
        return names.former(table).flatMap(this::named).or(() -> named(table));
    }

    Optional<StoredTable> ofFormer(Table former) {
        return names.successor(former).flatMap(this::of).or(() -> named(former));
    }

    Optional<StoredColumn> of(Table table, String column) {
        return of(table)
                .flatMap(stored ->
                        names.former(table, column).flatMap(stored::column).or(() -> stored.column(column)));
    }

    /** A view under a table's former name is not that table. */
    Optional<StoredTable> named(Table table) {
        return schema.table(table.name())
                .filter(stored -> table.isShared() || !stored.traits().isView());
    }

    boolean isEmpty(StoredTable table) {
        return empty.contains(table.name());
    }

    /** By its real name: what each column that the new contract has is called there. */
    Map<String, String> newNames(Table table) {
        Map<String, String> renamed = new LinkedHashMap<>();
        Counterparts.namesOf(table)
                .forEach(name -> of(table, name)
                        .ifPresent(column -> renamed.put(
                                column.name(), column.name().equalsIgnoreCase(name) ? column.name() : name)));
        return renamed;
    }
}
