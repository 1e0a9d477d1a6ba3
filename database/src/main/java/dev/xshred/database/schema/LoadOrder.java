package dev.xshred.database.schema;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The order in which tables are filled: every table after those it refers to. Of the tables that are ready, the one
 * with the greatest movement weight goes first, then the first by name.
 */
public record LoadOrder(List<Step> steps) {
    private static final int ROW_OVERHEAD = 24;
    private static final int UNBOUNDED_GUESS = 100;

    /**
     * @param ownWeight the estimated size of a row in bytes
     * @param movementWeight its own weight plus, for each direct dependent, that one's own and movement weights
     * @param after the other tables that it refers to
     */
    public record Step(Table table, long ownWeight, long movementWeight, List<String> after) {}

    /** @throws SetupException if the foreign keys form a cycle */
    public static LoadOrder of(Layout layout, StoredSchema schema) {
        Map<String, List<String>> after = new TreeMap<>();
        layout.tables().forEach(table -> after.put(table.name(), referredTo(table, layout, schema)));
        Map<String, Step> weighed = new HashMap<>();
        List<Step> waiting = new ArrayList<>();
        layout.tables().forEach(table -> waiting.add(weigh(table.name(), layout, after, weighed, List.of())));
        waiting.sort(Comparator.comparingLong(Step::movementWeight)
                .reversed()
                .thenComparing(step -> step.table().name()));
        // A table outweighs each of its dependents, so this order is topological.
        return new LoadOrder(List.copyOf(waiting));
    }

    /**
     * The tables of the layout that a table's real foreign keys refer to, beyond the contract's own links. A key that
     * is deferred, or whose columns the contract leaves unfilled, puts no limit on the order.
     */
    public static List<String> extraReferences(Table table, Layout layout, StoredSchema schema) {
        StoredTable stored = schema.table(table.name()).orElse(null);
        if (stored == null) {
            return List.of();
        }
        List<String> mapped =
                stored.spell(table.columns().stream().map(Column::name).toList());
        List<String> toParent =
                table.parent() == null ? List.of() : stored.spell(table.parent().columns());
        List<String> names = new ArrayList<>();
        for (StoredTable.ForeignKey key : stored.references()) {
            for (Table other : layout.tables()) {
                // The names go first, since a look-up for each pair of a thousand tables takes a minute.
                boolean refers =
                        schema.nameOf(other.name()).equalsIgnoreCase(key.table().table())
                                && schema.table(other.name())
                                        .filter(real -> real.name().equals(key.table()))
                                        .isPresent();
                boolean isLink = table.parent() != null
                        && table.parent().table().equals(other.name())
                        && toParent.containsAll(key.columns());
                if (refers && !isLink && !key.deferred() && mapped.containsAll(key.columns())) {
                    names.add(other.name());
                }
            }
        }
        return names;
    }

    private static List<String> referredTo(Table table, Layout layout, StoredSchema schema) {
        Set<String> names = new TreeSet<>(extraReferences(table, layout, schema));
        if (table.parent() != null) {
            names.add(table.parent().table());
        }
        table.columns().stream().map(Column::refers).filter(Objects::nonNull).forEach(names::add);
        names.remove(table.name());
        return List.copyOf(names);
    }

    private static Step weigh(
            String name, Layout layout, Map<String, List<String>> after, Map<String, Step> weighed, List<String> path) {
        Step known = weighed.get(name);
        if (known != null) {
            return known;
        }
        List<String> longer = Stream.concat(path.stream(), Stream.of(name)).toList();
        if (path.contains(name)) {
            throw new SetupException("foreign keys form a cycle, so no table can be loaded first: "
                    + String.join(" <- ", longer.subList(path.indexOf(name), longer.size()))
                    + "; make one of them deferred, or leave its columns out of the contract");
        }
        Table table = layout.table(name);
        long own = ROW_OVERHEAD
                + table.columns().stream()
                        .mapToLong(column -> width(column.type()))
                        .sum();
        long movement = own;
        for (Map.Entry<String, List<String>> other : after.entrySet()) {
            if (other.getValue().contains(name)) {
                Step dependent = weigh(other.getKey(), layout, after, weighed, longer);
                movement += dependent.ownWeight() + dependent.movementWeight();
            }
        }
        Step step = new Step(table, own, movement, after.getOrDefault(name, List.of()));
        weighed.put(name, step);
        return step;
    }

    private static int width(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> 1;
            case SMALLINT -> 2;
            case INT, DATE -> 4;
            case BIGINT, DOUBLE, TIME, TIMESTAMP, TIMESTAMPTZ -> 8;
            case UUID -> 16;
            case DECIMAL -> 3 + type.precision() / 2;
            case TEXT, BINARY, XML -> type.precision() == 0 ? UNBOUNDED_GUESS : 1 + type.precision() / 2;
        };
    }
}
