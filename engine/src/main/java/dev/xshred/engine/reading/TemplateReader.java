package dev.xshred.engine.reading;

import dev.xshred.engine.contract.ColumnMapping;
import dev.xshred.engine.contract.RowTemplate;
import dev.xshred.engine.contract.Selector;
import dev.xshred.engine.expr.Expression;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.syntax.Nearest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;

/** Reads the ways in which one table's rows are made. */
final class TemplateReader {
    private final JsonEntry contract;
    private final JsonEntry table;
    private final Map<String, JsonEntry> columns;
    private final List<String> inherited;
    private final Problems problems;
    private final Set<String> sourced = new HashSet<>();

    TemplateReader(JsonEntry contract, JsonEntry table, List<String> inherited, Problems problems) {
        this.contract = contract;
        this.table = table;
        this.columns = table.get("columns").members();
        this.inherited = inherited;
        this.problems = problems;
    }

    /**
     * Throws once all have been read, if any was wrong.
     *
     * @param outer in scope for {@code rows}, which starts from the parent's element
     * @param inner in scope within a row
     */
    List<RowTemplate> read(Names outer, Names inner) {
        int before = problems.count();
        List<String> taken = new ArrayList<>(inherited);
        Set<String> formerNames = new HashSet<>();
        columns.forEach((name, column) -> problems.attempt(() -> {
            column.withKeys(Vocabulary.COLUMN, problems);
            Identifiers.checkFormer(column, formerNames);
            taken.add(Identifiers.checked(name, taken, column));
        }));
        List<RowTemplate> templates = new ArrayList<>();
        if (problems.count() == before) {
            entries(inner).forEach(entry -> problems.attempt(() -> templates.add(template(entry, outer, inner))));
        }
        if (problems.count() == before) {
            columns.keySet().stream()
                    .filter(name -> !sourced.contains(name))
                    .forEach(name -> problems.add(table.get("columns")
                            .get(name)
                            .wrong("say where its value comes from: \"from\", \"expr\" or \"value\"")));
        }
        if (problems.count() > before) {
            throw problems.all();
        }
        return List.copyOf(templates);
    }

    private List<JsonEntry> entries(Names names) {
        List<JsonEntry> entries = new ArrayList<>();
        if (table.get("pairs").isPresent()) {
            entries.addAll(
                    Pairs.templates(table.get("pairs").withKeys(Vocabulary.PAIRS, problems), columns.keySet(), names));
        }
        table.get("templates").items().forEach(entry -> entries.add(entry.withKeys(Vocabulary.TEMPLATE, problems)));
        return entries.isEmpty()
                ? List.of(new JsonEntry(JsonNodeFactory.instance.objectNode(), table.place()))
                : entries;
    }

    private RowTemplate template(JsonEntry template, Names outer, Names inner) {
        for (String name : template.get("columns").members().keySet()) {
            if (!columns.containsKey(name)) {
                throw template.get("columns")
                        .wrong("the table has no column " + name + Nearest.hint(name, columns.keySet()));
            }
        }
        List<String> key = table.get("key").texts();
        List<String> earlier = new ArrayList<>(inherited);
        List<ColumnMapping> mappings = new ArrayList<>();
        columns.forEach((name, column) -> {
            problems.attempt(() -> {
                ColumnReader reader = new ColumnReader(
                        contract, column, override(template.get("columns").get(name)));
                if (reader.hasSource()) {
                    sourced.add(name);
                }
                mappings.add(reader.read(name, key.contains(name), inner, List.copyOf(earlier)));
            });
            earlier.add(name);
        });
        JsonEntry rows = template.get("rows").or(table.get("rows"));
        List<Expression> keepIf = Stream.of(table.get("keep_if"), template.get("keep_if"))
                .filter(JsonEntry::isPresent)
                .map(condition -> inner.condition(condition, earlier))
                .toList();
        return new RowTemplate(
                rows.isPresent() ? SelectorReader.read(rows, outer, problems) : Selector.all(Path.HERE),
                List.copyOf(mappings),
                keepIf);
    }

    /** A text stands for {@code {"from": text}}. */
    private JsonEntry override(JsonEntry entry) {
        if (entry.json().isString()) {
            return new JsonEntry(JsonNodeFactory.instance.objectNode().put("from", entry.text()), entry.place());
        }
        for (String key : List.of("type", "refers", "audit", "was")) {
            if (entry.get(key).isPresent()) {
                throw entry.get(key).wrong("a column has one \"" + key + "\"; give it under the table's \"columns\"");
            }
        }
        return entry.isPresent() ? entry.withKeys(Vocabulary.COLUMN, problems) : entry;
    }
}
