package dev.xshred.engine.reading;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.RowTemplate;
import dev.xshred.engine.contract.ValueSource;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.FixedNames;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Sharing;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.syntax.Nearest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a table's layout: its columns with the inherited ones, its key and its links. */
final class TableShape {
    private final String name;
    private final JsonEntry table;
    private final @Nullable Table parent;
    private final @Nullable Sharing sharing;
    private final List<Column> inherited = new ArrayList<>();

    TableShape(String name, JsonEntry table, @Nullable Table parent, @Nullable Sharing sharing) {
        this.sharing = sharing;
        this.name = name;
        this.table = table;
        this.parent = parent;
        if (parent != null) {
            inherit(parent, table.get("parent_key"));
        }
    }

    List<String> inheritedNames() {
        return names(inherited);
    }

    /** {@code parent_key} lists all the new names in order, or maps some old names to new ones. */
    private void inherit(Table from, JsonEntry renames) {
        boolean listed = renames.isPresent() && !renames.json().isObject();
        if (listed && renames.items().size() != from.identity().size()) {
            throw renames.wrong("give one name for each of " + from.identity() + ", or an object of old and new names");
        }
        if (!listed) {
            renames.members()
                    .forEach((old, entry) -> requireAmong(
                            old,
                            from.identity(),
                            from.id() == null ? "key column of the parent" : "name of the parent's id",
                            entry));
        }
        for (int i = 0; i < from.identity().size(); i++) {
            Column column =
                    from.id() == null ? from.column(from.key().get(i)) : Column.referring(from.id(), from.name(), true);
            JsonEntry rename = listed ? renames.items().get(i) : renames.get(column.name());
            String here =
                    Identifiers.checked(rename.isPresent() ? rename.text() : column.name(), inheritedNames(), rename);
            inherited.add(column.copiedAs(here, true));
        }
    }

    Table with(List<RowTemplate> templates) {
        List<Column> columns = new ArrayList<>(inherited);
        for (int i = 0; i < templates.get(0).columns().size(); i++) {
            columns.add(across(templates, i));
        }
        List<String> key = key(columns);
        Link enclosing = enclosing(key, columns);
        List<Integer> ownKey = key.stream()
                .map(column -> names(columns).indexOf(column) - inherited.size())
                .filter(index -> index >= 0)
                .toList();
        return new Table(
                name,
                List.copyOf(columns),
                key,
                parent == null ? null : new Link(parent.name(), inheritedNames()),
                enclosing,
                fixedNames(templates, ownKey),
                isShifting(templates, ownKey, key),
                id(columns, key),
                sharing == null ? null : sharing.with(defaults(templates.get(0), key)),
                skipsTaken(key),
                table.get("description").textIfPresent());
    }

    private @Nullable String id(List<Column> columns, List<String> key) {
        JsonEntry id = table.get("id");
        if (!id.isPresent() && sharing != null && key.size() > 1) {
            throw table.wrong(
                    "a column that refers to this table holds one value, so give it an \"id\", or a key of one column");
        }
        if (id.isPresent() && names(columns).stream().skip(inherited.size()).anyMatch(id.text()::equalsIgnoreCase)) {
            throw id.wrong("the database generates this column, so leave it out of \"columns\"");
        }
        return id.isPresent() ? Identifiers.checked(id.text(), inheritedNames(), id) : null;
    }

    private boolean skipsTaken(List<String> key) {
        boolean skips = table.get("on_taken").word("reject", "skip").equals("skip");
        if (skips && key.containsAll(inheritedNames())) {
            throw table.get("on_taken")
                    .wrong("this table's key holds its parent's, so no other document can have one of its rows");
        }
        return skips;
    }

    /** The loader cannot tell which template made a row, so the column gets only the rules that all templates share. */
    private static Column across(List<RowTemplate> templates, int index) {
        return templates.stream()
                .map(template -> template.columns().get(index).column())
                .reduce(Column::and)
                .orElseThrow();
    }

    private List<String> key(List<Column> columns) {
        JsonEntry entry = table.get("key");
        List<String> key = entry.texts();
        if (key.isEmpty() || key.stream().distinct().count() < key.size()) {
            throw entry.wrong("list the columns that tell one row from another, each once; where the document has"
                    + " none, use a column from \"$key\" in the root table and one from \"position()\" in a child");
        }
        for (String column : key) {
            if (column.equals(table.get("id").textIfPresent())
                    && !names(columns).contains(column)) {
                throw entry.wrong(
                        column
                                + " is the id, which the database generates; list the columns that identify the row in a document");
            }
            requireAmong(column, names(columns), "column", entry);
            ColumnType.Kind kind =
                    columns.get(names(columns).indexOf(column)).type().kind();
            if (kind == ColumnType.Kind.XML || kind == ColumnType.Kind.DOUBLE) {
                throw entry.wrong("the column " + column + " is xml or double, which cannot be in a key");
            }
        }
        return key;
    }

    /** Adds the columns that hold the enclosing row's key. */
    private @Nullable Link enclosing(List<String> key, List<Column> columns) {
        if (!table.get("recursive").isPresent()) {
            return null;
        }
        JsonEntry link = table.get("recursive").get("link");
        String id = table.get("id").textIfPresent();
        if (id != null) {
            if (!link.members().keySet().equals(Set.of(id))) {
                throw link.wrong("map the table's id to a new column for the enclosing row's, as in {\"" + id
                        + "\": \"parent_" + id + "\"}");
            }
            String here = Identifiers.checked(
                    link.get(id).text(),
                    Stream.concat(names(columns).stream(), Stream.of(id)).toList(),
                    link.get(id));
            columns.add(Column.referring(here, name, false));
            return new Link(name, List.of(here));
        }
        List<String> own = key.stream()
                .filter(column -> !inheritedNames().contains(column))
                .toList();
        link.members().forEach((column, entry) -> requireAmong(column, own, "key column of this table's own", entry));
        if (own.isEmpty() || link.members().size() < own.size()) {
            throw link.wrong("map each of the table's own key columns to a new column for the enclosing row's value,"
                    + " as in {\"suite_no\": \"parent_suite_no\"}");
        }
        List<String> referring = new ArrayList<>(key);
        for (String column : own) {
            Column target = columns.get(names(columns).indexOf(column));
            String here = Identifiers.checked(link.get(column).text(), names(columns), link.get(column));
            columns.add(target.copiedAs(here, false));
            referring.set(key.indexOf(column), here);
        }
        return new Link(name, List.copyOf(referring));
    }

    private @Nullable FixedNames fixedNames(List<RowTemplate> templates, List<Integer> ownKey) {
        List<Integer> fixed = ownKey.stream()
                .filter(index -> templates.stream().allMatch(template -> constant(template, index) != null))
                .toList();
        if (fixed.isEmpty() || parent == null) {
            return null;
        }
        return new FixedNames(
                fixed.stream()
                        .map(index ->
                                templates.get(0).columns().get(index).column().name())
                        .toList(),
                templates.stream()
                        .map(template -> fixed.stream()
                                .map(index -> Objects.requireNonNull(constant(template, index)))
                                .toList())
                        .distinct()
                        .toList());
    }

    private static @Nullable Object constant(RowTemplate template, int index) {
        return template.columns().get(index).source() instanceof ValueSource.Constant constant
                ? constant.value()
                : null;
    }

    private boolean isShifting(List<RowTemplate> templates, List<Integer> ownKey, List<String> key) {
        boolean byPosition = templates.stream()
                .anyMatch(template -> ownKey.stream().anyMatch(index -> readsPosition(template, index)));
        boolean byParent =
                parent != null && parent.shiftingKey() && key.stream().anyMatch(inheritedNames()::contains);
        return parent != null && !table.get("stable_positions").isTrue() && (byPosition || byParent);
    }

    private boolean readsPosition(RowTemplate template, int index) {
        ColumnMapping column = template.columns().get(index);
        if (column.source() instanceof ValueSource.Computed computed) {
            return computed.expression().readsPosition()
                    || IntStream.range(0, index)
                            .anyMatch(earlier -> computed.expression().columns().contains(inherited.size() + earlier)
                                    && readsPosition(template, earlier));
        }
        return column.source() instanceof ValueSource.FromPath from
                && from.path().readsPosition();
    }

    private static void requireAmong(String name, Collection<String> known, String what, JsonEntry place) {
        if (!known.contains(name)) {
            throw place.wrong(name + " is not a " + what + Nearest.hint(name, known));
        }
    }

    private static List<String> names(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    private static Map<String, Object> defaults(RowTemplate template, List<String> key) {
        return template.columns().stream()
                .filter(column ->
                        column.unsaid() != null && !key.contains(column.column().name()))
                .collect(Collectors.toUnmodifiableMap(
                        column -> column.column().name(), column -> Objects.requireNonNull(column.unsaid())));
    }
}
