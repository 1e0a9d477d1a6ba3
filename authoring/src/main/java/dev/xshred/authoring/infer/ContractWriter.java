package dev.xshred.authoring.infer;

import dev.xshred.authoring.infer.Draft.Field;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Names drafted tables and columns, gives them keys, and writes them into a contract's {@code tables}. */
final class ContractWriter {
    /** With the positions of the widest key, this stays within the 900 bytes of a SQL Server index. */
    private static final int LONGEST_KEY = 400;

    private final String name;
    private final List<Draft> drafts;
    private final ObjectNode tables;
    private final Map<Draft, String> names = new HashMap<>();
    private final Map<Draft, List<String>> keys = new HashMap<>();

    /**
     * @param name what every table's name starts with
     * @param tables the contract's existing tables, which this writer extends
     */
    ContractWriter(String name, List<Draft> drafts, ObjectNode tables) {
        this.name = name;
        this.drafts = drafts;
        this.tables = tables;
    }

    /**
     * @param keyPaths candidates for the document key, best first
     * @param taken names that no new table can have
     */
    void write(List<String> keyPaths, List<String> taken) {
        names.putAll(Naming.of(
                drafts.stream()
                        .filter(draft -> draft.existing == null)
                        .map(draft -> new Naming.Named<>(draft, draft.steps, 1, draft.parent == null ? 0 : draft.since))
                        .toList(),
                Comparator.comparingInt(drafts::indexOf),
                (draft, steps) -> List.of(
                        Words.plus(name, steps),
                        Words.plus(name, draft.steps),
                        Words.plus(Words.plus(name, steps), draft.parent == null ? "document" : "row")),
                new FreeNames(taken)));
        for (Draft draft : drafts) {
            if (draft.existing == null) {
                write(draft, tables.putObject(names.get(draft)), keyPaths);
            } else {
                extend(draft, draft.existing);
            }
        }
    }

    private void extend(Draft draft, Table table) {
        names.put(draft, table.name());
        keys.put(draft, table.identity());
        List<String> taken = Stream.concat(table.columns().stream().map(Column::name), table.identity().stream())
                .toList();
        ObjectNode columns = tables.withObjectProperty(table.name()).withObjectProperty("columns");
        addFields(
                draft,
                new FreeNames(Stream.concat(taken.stream(), columns.propertyNames().stream())
                        .toList()),
                columns);
    }

    private String element(Draft draft) {
        return draft.steps.isEmpty() ? name : draft.steps.get(draft.steps.size() - 1);
    }

    private void write(Draft draft, ObjectNode table, List<String> keyPaths) {
        List<String> key = new ArrayList<>(keys.getOrDefault(draft.parent, List.of()));
        FreeNames free = new FreeNames(key);
        ObjectNode columns = table.objectNode();
        if (draft.parent != null) {
            table.put("parent", names.get(draft.parent));
        }
        if (!draft.rows.isEmpty()) {
            table.put("rows", String.join(" | ", draft.rows));
        }
        if (draft.parent == null) {
            key.add(documentKey(draft, keyPaths, free, columns));
        } else if (draft.numbered) {
            String position = free.take(List.of(List.of(element(draft), "seq")));
            columns.putObject(position).put("from", "position()").put("type", "int");
            key.add(position);
            if (!draft.loops.isEmpty()) {
                table.putObject("recursive")
                        .put("rows", String.join(" | ", draft.loops))
                        .putObject("link")
                        .put(position, free.take(List.of(List.of("parent", position))));
            }
        }
        keys.put(draft, key);
        key.forEach(table.putArray("key")::add);
        draft.holders.forEach(holder -> link(draft, holder, free, columns));
        addFields(draft, free, columns);
        table.set("columns", columns);
    }

    /**
     * Adds a column with the position of the enclosing holder row, named like the holder's own if that name is free.
     */
    private void link(Draft kind, Draft holder, FreeNames free, ObjectNode columns) {
        Draft common = Objects.requireNonNull(kind.parent);
        Draft above = Objects.requireNonNull(holder.parent);
        List<String> key = keys.getOrDefault(holder, List.of());
        String column = free.take(List.of(key.subList(key.size() - 1, key.size()), List.of(choiceName(holder), "seq")));
        String within = above.equals(common) ? "" : ", " + choice(above, common);
        columns.putObject(column)
                .put("from", "position-in(" + choice(holder, common) + within + ")")
                .put("type", "int");
    }

    /** Defines, in the common table, a choice of all the elements that the other table has rows for. */
    private String choice(Draft table, Draft common) {
        Draft above = Objects.requireNonNull(table.parent);
        String start = above.equals(common) ? null : choice(above, common);
        String paths = table.rows.stream()
                .map(path -> start == null ? path : start + "/" + path.replaceFirst("^\\./", ""))
                .collect(Collectors.joining(" | "));
        // An outer table's choice is in scope below it, and may differ.
        String choice = choiceName(table)
                + (common.parent == null && common.existing == null ? "" : "_of_" + choiceName(common));
        tables.withObjectProperty(names.get(common))
                .withObjectProperty("choices")
                .put(choice, paths);
        return "$" + choice;
    }

    private String choiceName(Draft table) {
        String whole = Objects.requireNonNull(names.get(table));
        String own = whole.replaceFirst(
                "^" + Pattern.quote(Words.name(List.of(name), Words.MOST_BYTES)) + "_(?=\\p{L})(?!(key|source)$)", "");
        return names.containsValue(own) ? whole : own;
    }

    private String documentKey(Draft root, List<String> keyPaths, FreeNames free, ObjectNode columns) {
        Field natural = keyPaths.stream()
                .flatMap(path ->
                        root.fields.stream().filter(field -> field.from().equals(path)))
                .filter(field -> canBeKey(field.typing()))
                .findFirst()
                .orElse(null);
        Field field = natural != null
                ? natural
                : new Field(List.of("source_key"), "", "$key", Typing.of(ColumnType.text(LONGEST_KEY)), 0);
        root.fields.remove(field);
        // Every table inherits this column, so a one-word name such as "id" gets the root's name as a prefix.
        String last = field.steps().get(field.steps().size() - 1);
        String column = free.take(List.of(Words.of(last).size() == 1 ? List.of(name, last) : List.of(last)));
        field.typing().writeTo(columns.putObject(column).put("from", field.from()));
        return column;
    }

    private static boolean canBeKey(Typing typing) {
        ColumnType type = typing.type();
        return typing.isText()
                ? type.precision() > 0 && type.precision() <= LONGEST_KEY && typing.blanks() == Typing.Blanks.TRIM
                : type.kind() == Kind.BIGINT || type.kind() == Kind.UUID;
    }

    /** If an element and an attribute have the same name, the element gets the plain column name. */
    private void addFields(Draft draft, FreeNames free, ObjectNode columns) {
        Map<Field, String> named = Naming.of(
                draft.fields.stream()
                        .map(field -> new Naming.Named<>(field, field.steps(), least(field), field.since()))
                        .toList(),
                Comparator.comparing(field -> field.distinction().equals("attr")),
                (field, steps) -> {
                    List<String> own = FreeNames.isReserved(Words.name(steps, Words.MOST_BYTES))
                            ? Words.plus(element(draft), steps)
                            : steps;
                    return field.steps().equals(steps)
                            ? List.of(own, Words.plus(steps, field.distinction()))
                            : List.of(own, field.steps(), Words.plus(steps, field.distinction()));
                },
                free);
        draft.fields.forEach(field -> write(field, columns.putObject(named.get(field))));
    }

    /** One word, such as {@code currency} or {@code href}, says little without the element that it is in. */
    private static int least(Field field) {
        return Words.of(field.steps().get(field.steps().size() - 1)).size() > 1 ? 1 : 2;
    }

    /** A schema's default applies only if the element is present. */
    private static void write(Field field, ObjectNode column) {
        Draft.Default blank = field.typing().blanks() == Typing.Blanks.TRIM
                        && field.whenBlank() != null
                        && field.typing().accepts(field.whenBlank().value())
                ? field.whenBlank()
                : null;
        if (blank == null || ".".equals(blank.owner())) {
            field.typing().writeTo(column.put("from", field.from()));
            if (blank != null) {
                column.put("default", blank.value());
            }
            return;
        }
        String value = "{" + field.from() + "}";
        String given = blank.owner() == null ? "NULLIF(" + value + ", '')" : value;
        String applies = blank.owner() == null ? value + " = ''" : "EXISTS({" + blank.owner() + "})";
        field.typing()
                .writeTo(column.put(
                        "expr",
                        "COALESCE(" + given + ", CASE WHEN " + applies + " THEN '"
                                + blank.value().replace("'", "''") + "' END)"));
    }
}
