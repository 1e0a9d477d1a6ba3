package dev.xshred.engine.contract;

import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.FixedNames;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the tables of several contracts into one layout. A table that two of them fill gets the columns of both. */
final class LayoutUnion {
    private LayoutUnion() {}

    static Layout of(List<Contract> contracts) {
        Map<String, Table> tables = new LinkedHashMap<>();
        for (Contract contract : contracts) {
            String schema = contract.source().targetSchema();
            if (schema != null && !schema.equals(contracts.get(0).source().targetSchema())) {
                throw new ContractException("the contract " + contract.name()
                        + " names another target_schema than the first; a pipeline has one schema");
            }
            contract.layout().tables().forEach(table -> tables.merge(folded(table.name()), table, LayoutUnion::unite));
        }
        return new Layout(List.copyOf(tables.values()));
    }

    private static Table unite(Table one, Table other) {
        requireSame(one, other, "name, including letter case", Table::name);
        requireSame(one, other, "key", Table::key);
        requireSame(one, other, "id", Table::id);
        requireSame(one, other, "parent and parent_key", Table::parent);
        requireSame(one, other, "recursive link", Table::enclosing);
        if (one.isShared() != other.isShared()) {
            throw new ContractException(
                    "the table " + one.name()
                            + " is shared in one contract and belongs to the documents of another; give those a pipeline of their own, and this one \"on_missing\": \"reject\" for the table");
        }
        requireSame(
                one,
                other,
                "on_missing and on_change",
                table -> table.sharing() == null ? null : table.sharing().with(Map.of()));
        requireSame(one, other, "on_taken", Table::skipsTaken);
        // If one contract lacked a column, its null would look like a conflicting value for the shared row.
        if (one.isShared()
                && !valueColumns(one).isEmpty()
                && !valueColumns(other).isEmpty()) {
            requireSame(one, other, "columns, or only the key", LayoutUnion::valueColumns);
        }
        return new Table(
                one.name(),
                columns(one, other),
                one.key(),
                one.parent(),
                one.enclosing(),
                fixedNames(one.fixedNames(), other.fixedNames()),
                one.shiftingKey() || other.shiftingKey(),
                one.id(),
                valueColumns(one).isEmpty() ? other.sharing() : one.sharing(),
                one.skipsTaken(),
                one.description() == null ? other.description() : one.description());
    }

    private static List<Column> columns(Table one, Table other) {
        Map<String, Column> rest = new LinkedHashMap<>();
        other.columns().forEach(column -> rest.put(folded(column.name()), column));
        List<Column> columns = new ArrayList<>();
        for (Column column : one.columns()) {
            Column twin = rest.remove(folded(column.name()));
            if (twin != null && !meaning(twin).equals(meaning(column))) {
                throw disagreement(one, "column " + column.name() + " (letter case, type, refers and audit)");
            }
            columns.add(twin == null ? column.optional() : column.and(twin));
        }
        rest.values().forEach(column -> columns.add(column.optional()));
        return List.copyOf(columns);
    }

    private static List<@Nullable Object> meaning(Column column) {
        return Arrays.asList(column.name(), column.type(), column.refers(), column.audit());
    }

    private static Set<String> valueColumns(Table table) {
        return table.columns().stream()
                .filter(column -> column.audit() == null)
                .map(Column::name)
                .filter(name -> !table.key().contains(name))
                .collect(Collectors.toSet());
    }

    private static @Nullable FixedNames fixedNames(@Nullable FixedNames one, @Nullable FixedNames other) {
        return one == null || other == null || !one.columns().equals(other.columns())
                ? null
                : new FixedNames(
                        one.columns(),
                        Stream.concat(one.values().stream(), other.values().stream())
                                .distinct()
                                .toList());
    }

    private static void requireSame(Table one, Table other, String what, Function<Table, @Nullable Object> part) {
        if (!Objects.equals(part.apply(one), part.apply(other))) {
            throw disagreement(one, what);
        }
    }

    private static ContractException disagreement(Table table, String what) {
        return new ContractException(
                "two contracts fill the table " + table.name() + ", so they must give it the same " + what);
    }

    private static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
