package dev.xshred.database.dialect;

import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * The contract's tables in the target.
 *
 * @param all in the order of the layout
 * @param references for each table, those that its foreign keys refer to beyond the contract's own link to the parent
 */
public record TargetTables(
        List<TargetTable> all, List<TargetTable> inLoadOrder, Map<TargetTable, List<TargetTable>> references) {
    /** @param bound in the order of the layout */
    public static TargetTables of(
            List<BoundTable> bound, List<String> loadOrder, Function<Table, List<String>> extraReferences) {
        Map<String, TargetTable> byName = new LinkedHashMap<>();
        for (BoundTable table : bound) {
            Link parent = table.table().parent();
            byName.put(
                    table.table().name(),
                    new TargetTable(byName.size(), table, parent == null ? null : byName.get(parent.table())));
        }
        Function<List<String>, List<TargetTable>> named = names -> names.stream()
                .map(name -> Objects.requireNonNull(byName.get(name)))
                .toList();
        Map<TargetTable, List<TargetTable>> references = new HashMap<>();
        byName.values()
                .forEach(table -> references.put(
                        table, named.apply(extraReferences.apply(table.bound().table()))));
        return new TargetTables(List.copyOf(byName.values()), named.apply(loadOrder), references);
    }

    public TargetTable root() {
        return all.get(0);
    }

    /** Each with its schema, the root first. */
    public List<String> qualifiedNames() {
        return all.stream()
                .map(table -> table.bound().stored().name().toString())
                .toList();
    }
}
