package dev.xshred.engine.reading;

import dev.xshred.engine.path.Step;
import dev.xshred.engine.path.Term;
import dev.xshred.engine.syntax.Nearest;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes {@code pairs} out as the row templates that it stands for: one for each name that has a value. */
final class Pairs {
    private Pairs() {}

    static List<JsonEntry> templates(JsonEntry pairs, Set<String> columns, Names names) {
        String nameColumn = column(pairs.get("name"), columns);
        String valueColumn = column(pairs.get("value"), columns);
        JsonEntry from = pairs.get("from");
        List<JsonEntry> templates = new ArrayList<>();
        if (from.json().isObject()) {
            from.members().forEach((name, path) -> templates.add(template(nameColumn, name, valueColumn, path)));
        } else {
            from.items().forEach(path -> templates.add(template(nameColumn, lastName(path, names), valueColumn, path)));
        }
        if (templates.isEmpty()) {
            throw from.wrong("list the paths to read, or map each name to its path");
        }
        return templates;
    }

    private static String column(JsonEntry entry, Set<String> columns) {
        if (!columns.contains(entry.text())) {
            throw entry.wrong("unknown column " + entry.text() + Nearest.hint(entry.text(), columns));
        }
        return entry.text();
    }

    private static String lastName(JsonEntry path, Names names) {
        if (names.path(path).term() instanceof Term.Steps steps) {
            Step last = steps.steps().get(steps.steps().size() - 1);
            if (last.name() != null) {
                return last.name();
            }
        }
        throw path.wrong("ends in no name; make \"from\" an object that maps each name to its path");
    }

    private static JsonEntry template(String nameColumn, String name, String valueColumn, JsonEntry path) {
        ObjectNode template = JsonNodeFactory.instance.objectNode();
        template.put("keep_if", "\"" + valueColumn.replace("\"", "\"\"") + "\" IS NOT EMPTY");
        ObjectNode columns = template.putObject("columns");
        columns.putObject(nameColumn).put("value", name);
        columns.putObject(valueColumn).put("from", path.text());
        return new JsonEntry(template, path.place());
    }
}
