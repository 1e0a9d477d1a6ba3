package dev.xshred.engine.importer;

import dev.xshred.engine.contract.ContractException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Makes every table. In the extractor, a table's name decides where its rows come from. */
final class OldTables {
    static final String BASE = "app_base";
    static final String APP_ID = "app_id";

    private final OldContract old;
    private final Elements elements;
    private final Columns columns;
    private final Notes notes;
    private final String root;

    OldTables(OldContract old, Elements elements, Columns columns, Notes notes) {
        this.old = old;
        this.elements = elements;
        this.columns = columns;
        this.notes = notes;
        this.root = old.tables().containsKey(BASE)
                ? BASE
                : old.tables().keySet().stream()
                        .filter(OldTables::hasOneRow)
                        .findFirst()
                        .orElse(BASE);
    }

    private static boolean hasOneRow(String table) {
        return RowKind.of(table) == RowKind.DOCUMENT
                && !ListTables.STEPS.containsKey(table)
                && !SlotTables.STEPS.containsKey(table);
    }

    /** Throws {@link ContractException} with the first error of each table. */
    ObjectNode all() {
        ObjectNode tables = Json.object();
        Set<String> problems = new LinkedHashSet<>();
        Stream.concat(Stream.of(root), old.tables().keySet().stream())
                .distinct()
                .forEach(name -> {
                    try {
                        table(name).ifPresent(table -> tables.set(name, table));
                    } catch (ContractException e) {
                        problems.addAll(e.problems());
                    }
                });
        if (!problems.isEmpty()) {
            throw new ContractException(List.copyOf(problems));
        }
        return tables;
    }

    private Optional<ObjectNode> table(String name) {
        if (name.equals(root)) {
            return Optional.of(rootTable());
        }
        ObjectNode table = Json.object().put("parent", root);
        if (hasOneRow(name)) {
            return Optional.of(oneRow(table, old.mappingsOf(name)));
        }
        if (RowKind.of(name) != RowKind.DOCUMENT) {
            return Optional.of(new ContactTables(old, elements, columns, notes).fill(table, name));
        }
        boolean isList = ListTables.STEPS.containsKey(name);
        String step = Objects.requireNonNull((isList ? ListTables.STEPS : SlotTables.STEPS).get(name));
        List<OldMapping> mappings = having(step, name);
        if (mappings.isEmpty()) {
            return Optional.empty();
        }
        return isList
                ? new ListTables(columns, notes, step, mappings).fill(table)
                : Optional.of(new SlotTables(columns, notes, step, mappings).fill(table));
    }

    private List<OldMapping> having(String step, String table) {
        old.mappingsOf(table).stream()
                .filter(mapping -> !mapping.has(step))
                .forEach(mapping -> notes.ignored(mapping.place(), "this table takes only mappings with " + step));
        return old.mappingsOf(table).stream()
                .filter(mapping -> mapping.has(step))
                .toList();
    }

    private ObjectNode rootTable() {
        if (!old.tables().containsKey(BASE)) {
            notes.mended(root, "no mapping fills " + BASE + ", and one table must have a row for each document");
        }
        ObjectNode table = Json.object().set("key", Json.texts(List.of(APP_ID)));
        Value id = Value.at(Elements.attribute(elements.last(Elements.REQUEST), "ID"));
        table.putObject("columns")
                .set(APP_ID, id.column(Types.ofApplicationKey(old)))
                .setAll(columns.of(old.mappingsOf(root), List.of(APP_ID)));
        return table;
    }

    private ObjectNode oneRow(ObjectNode table, List<OldMapping> mappings) {
        table.set("key", Json.texts(List.of(APP_ID)));
        if (mappings.stream().filter(mapping -> !mapping.column().isEmpty()).noneMatch(columns::alwaysHasData)) {
            table.put("skip_empty", true);
        }
        return table.set("columns", columns.of(mappings, List.of(APP_ID)));
    }
}
