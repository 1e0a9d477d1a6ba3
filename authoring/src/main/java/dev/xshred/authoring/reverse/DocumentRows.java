package dev.xshred.authoring.reverse;

import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One document's rows, converted to the contract's types and indexed by parent row. */
final class DocumentRows {
    private final Layout layout;
    private final Defaults defaults;
    private final List<List<Row>> tables = new ArrayList<>();
    private final List<Map<String, List<Row>>> byParent = new ArrayList<>();
    private final List<Map<String, List<Row>>> byEnclosing = new ArrayList<>();
    private final Map<Integer, Map<String, List<Row>>> sharedRows = new HashMap<>();
    private final List<Runnable> lastSteps = new ArrayList<>();

    /** Whether to write values that equal their column's default. */
    enum Defaults {
        WRITE,
        OMIT
    }

    DocumentRows(Layout layout, List<List<Row>> stored, Defaults defaults) {
        this.layout = layout;
        this.defaults = defaults;
        for (Table table : layout.tables()) {
            List<Row> rows = stored.get(tables.size()).stream()
                    .map(row -> inTypes(table, row))
                    .toList();
            tables.add(rows);
            byParent.add(grouped(table, table.parent(), rows));
            byEnclosing.add(grouped(table, table.enclosing(), rows));
        }
    }

    Defaults defaults() {
        return defaults;
    }

    List<Row> of(int table) {
        return tables.get(table);
    }

    List<Row> childrenOf(Table parent, Row row, int childTable) {
        return key(parent, parent.key(), row).map(byParent.get(childTable)::get).orElse(List.of());
    }

    /** The row of a shared table that a column refers to. */
    Optional<Row> shared(int table, String key) {
        Table shared = layout.tables().get(table);
        return sharedRows
                .computeIfAbsent(table, first -> grouped(shared, new Link(shared.name(), shared.key()), of(table)))
                .getOrDefault(key, List.of())
                .stream()
                .findFirst();
    }

    /** Each row is returned only once, so that cyclic links cannot cause endless recursion. */
    List<Row> nestedIn(int table, Row row) {
        Table own = layout.tables().get(table);
        return key(own, own.key(), row).map(byEnclosing.get(table)::remove).orElse(List.of());
    }

    void atTheEnd(Runnable step) {
        lastSteps.add(step);
    }

    void finish() {
        lastSteps.forEach(Runnable::run);
    }

    /** Empty if a part is null. */
    static Optional<String> key(Table table, List<String> columns, Row row) {
        List<Object> parts = new ArrayList<>();
        for (String column : columns) {
            Object part = row.get(table.indexOf(column));
            if (part == null) {
                return Optional.empty();
            }
            parts.add(part);
        }
        return Optional.of(Keys.spell(parts));
    }

    static int compare(@Nullable Object one, @Nullable Object other) {
        if (one == null || other == null) {
            return Boolean.compare(one == null, other == null);
        }
        if (one instanceof Number left && other instanceof Number right) {
            return left instanceof BigDecimal exact && right instanceof BigDecimal otherExact
                    ? exact.compareTo(otherExact)
                    : left instanceof Double || right instanceof Double
                            ? Double.compare(left.doubleValue(), right.doubleValue())
                            : Long.compare(left.longValue(), right.longValue());
        }
        return Spelling.of(one).compareTo(Spelling.of(other));
    }

    /** Converts a row to the contract's types. Audit columns become null, since they do not come from the document. */
    static Row inTypes(Table table, Row row) {
        @Nullable Object[] values = new Object[row.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = row.get(i);
            values[i] = value == null || table.columns().get(i).audit() != null
                    ? null
                    : Spellings.inType(value, table.columns().get(i).type());
        }
        return new Row(values);
    }

    private static Map<String, List<Row>> grouped(Table table, @Nullable Link link, List<Row> rows) {
        Map<String, List<Row>> groups = new HashMap<>();
        if (link != null) {
            for (Row row : rows) {
                key(table, link.columns(), row)
                        .ifPresent(key -> groups.computeIfAbsent(key, first -> new ArrayList<>())
                                .add(row));
            }
        }
        return groups;
    }
}
