package dev.xshred.database.migrate;

import dev.xshred.database.catalog.Attachments;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.schema.Ddl;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A side table that a rebuild fills, and all that it takes over from the live table.
 *
 * @param side where it is built
 * @param former that one's own description, and {@code live} the real table. Both are null for a new table
 * @param columns by its real name in the table in use: what each column is called here. Those that go are not among
 *     them
 */
record Successor(
        Table table,
        StoredSchema side,
        @Nullable Table former,
        @Nullable StoredTable live,
        Map<String, String> columns) {
    static Successor of(Situation at, Table table, StoredSchema side) {
        Table former = at.names.former(table).orElse(null);
        StoredTable live = former == null ? null : at.real.of(table).orElse(null);
        Map<String, String> columns = new LinkedHashMap<>();
        if (live != null) {
            live.columns().stream()
                    .map(StoredColumn::name)
                    .filter(column -> !at.loses(live.name(), column))
                    .forEach(column -> columns.put(column, column));
            columns.putAll(at.real.newNames(table));
        }
        return new Successor(table, side, live == null ? null : former, live, columns);
    }

    /** One of {@link LedgerTables#OF_ENTRIES}. */
    static Successor inLedger(Situation at, Table table, StoredSchema side) {
        StoredTable live = at.ledger.table(table.name()).orElseThrow();
        return new Successor(
                table,
                side,
                table,
                live,
                live.columns().stream().collect(Collectors.toMap(StoredColumn::name, StoredColumn::name)));
    }

    StoredTable.Name name() {
        return new StoredTable.Name(Objects.requireNonNull(side.name()), side.nameOf(table.name()));
    }

    /** As it is called once it is in use. */
    StoredTable.Name finalName() {
        return live != null && live.name().table().equalsIgnoreCase(table.name())
                ? live.name()
                : new StoredTable.Name(name().schema(), table.name());
    }

    /** Empty until it has been created. */
    Optional<StoredTable> built() {
        return side.table(table.name());
    }

    /** The columns in use that neither contract knows. */
    List<StoredColumn> unmapped() {
        return live == null
                ? List.of()
                : live.columns().stream()
                        .filter(column -> Stream.of(table, Objects.requireNonNull(former))
                                .flatMap(some -> Counterparts.namesOf(some).stream())
                                .noneMatch(column.name()::equalsIgnoreCase))
                        .toList();
    }

    /** The indexes and constraints in use that xshred would not have made by itself. */
    List<Attachments.Part> extraParts(Situation at) throws SQLException {
        return live == null
                ? List.of()
                : at.attachments(live).parts().stream()
                        .filter(part -> !isOwn(at, part))
                        .toList();
    }

    List<Attachments.Part> ownForeignKeys(Situation at) throws SQLException {
        return live == null
                ? List.of()
                : at.attachments(live).parts().stream()
                        .filter(part -> part.kind() == Attachments.Part.Kind.FOREIGN_KEY && isOwn(at, part))
                        .toList();
    }

    private boolean isOwn(Situation at, Attachments.Part part) {
        StoredTable real = Objects.requireNonNull(live);
        Table old = Objects.requireNonNull(former);
        List<String> named = part.columns(real);
        if (LedgerTables.OF_ENTRIES.contains(old)) {
            return LedgerTables.sparseIndexes(old).stream()
                    .anyMatch(index -> index.columns().equals(named));
        }
        // The former contract's names, as the table has them by now.
        Function<List<String>, Set<String>> spelled = names -> Set.copyOf(real.spell(names.stream()
                .map(name -> real.column(name).isPresent()
                        ? name
                        : at.names.successor(old, name).orElse(name))
                .toList()));
        Predicate<List<String>> isOn = names -> spelled.apply(names).equals(Set.copyOf(named))
                && !part.definition().contains(" WHERE ");
        Stream<Link> links = Ddl.links(old, at.names.from().layout()).stream();
        return switch (part.kind()) {
            case UNIQUE_KEY, UNIQUE_INDEX -> isOn.test(old.key());
            case INDEX ->
                Stream.of(old.parent(), old.enclosing()).anyMatch(link -> link != null && isOn.test(link.columns()));
            case FOREIGN_KEY -> links.anyMatch(link -> isOn.test(link.columns()));
            case CHECK, SETTING -> false;
        };
    }

    /** Whether it has every column that the part names. */
    boolean canTake(Attachments.Part part) {
        return columns.keySet().containsAll(part.columns(Objects.requireNonNull(live)));
    }
}
