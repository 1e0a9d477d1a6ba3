package dev.xshred.database.dialect;

import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The tables of a pipeline's contracts in the target. */
public final class TargetTables {
    private final Map<String, TargetTable> byName = new LinkedHashMap<>();
    private final List<TargetTable> all;
    private final List<TargetTable> inLoadOrder;
    private final Map<TargetTable, List<TargetTable>> references = new HashMap<>();
    private final Set<String> referredTo;

    /**
     * @param bound in the order of the layout
     * @param extraReferences see {@link #references}
     */
    public TargetTables(List<BoundTable> bound, List<String> loadOrder, Function<Table, List<String>> extraReferences) {
        for (BoundTable table : bound) {
            Link parent = table.table().parent();
            byName.put(
                    table.table().name(),
                    new TargetTable(byName.size(), table, parent == null ? null : named(parent.table())));
        }
        this.all = List.copyOf(byName.values());
        this.inLoadOrder = loadOrder.stream().map(this::named).toList();
        all.forEach(table -> references.put(
                table,
                extraReferences.apply(table.layout()).stream().map(this::named).toList()));
        this.referredTo = all.stream()
                .flatMap(table -> table.layout().columns().stream())
                .map(Column::refers)
                .filter(Objects::nonNull)
                .collect(Collectors.toSet());
    }

    /** In the order of the layout. */
    public List<TargetTable> all() {
        return all;
    }

    public TargetTable named(String name) {
        return Objects.requireNonNull(byName.get(name));
    }

    /** Each after those that it refers to. */
    public List<TargetTable> inLoadOrder() {
        return inLoadOrder;
    }

    /** Those whose rows belong to documents, in load order. */
    public List<TargetTable> ofDocuments() {
        return inLoadOrder.stream().filter(table -> !table.layout().isShared()).toList();
    }

    /** In load order. */
    public List<TargetTable> shared() {
        return inLoadOrder.stream().filter(table -> table.layout().isShared()).toList();
    }

    public List<TargetTable> roots() {
        return all.stream().filter(table -> table.layout().isRoot()).toList();
    }

    /** Those that a table's foreign keys refer to, beyond the contract's own link to the parent. */
    public List<TargetTable> references(TargetTable table) {
        return Objects.requireNonNull(references.get(table));
    }

    /** Whether some column holds the ids of its rows. */
    public boolean isReferredTo(TargetTable table) {
        return referredTo.contains(table.name());
    }

    /** Each with its schema. */
    public List<String> qualifiedNames() {
        return all.stream()
                .map(table -> table.bound().stored().name().toString())
                .toList();
    }

    /** A list for each table, all empty. */
    public List<List<Row>> noRows() {
        return all.stream().<List<Row>>map(table -> new ArrayList<>(0)).toList();
    }
}
