package dev.xshred.engine.reading;

import dev.xshred.engine.contract.Selector;
import dev.xshred.engine.contract.Selector.Pick;
import dev.xshred.engine.expr.Expression;
import java.util.List;

/** Reads a choice, or a table's {@code rows}: a path, or an object that chooses among a path's nodes. */
final class SelectorReader {
    private SelectorReader() {}

    static Selector read(JsonEntry entry, Names names, Problems problems) {
        if (!entry.json().isObject()) {
            return Selector.all(names.nodes(entry));
        }
        entry.withKeys(Vocabulary.SELECTOR, problems);
        JsonEntry where = entry.get("where");
        JsonEntry identity = entry.get("identity");
        JsonEntry priority = entry.get("priority");
        JsonEntry pick = entry.get("pick");
        if (identity.isPresent() && !pick.isPresent()) {
            throw entry.wrong("say which element of an identity stays: \"pick\": \"first\" or \"last\"");
        }
        return new Selector(
                names.nodes(entry.get("from")),
                where.isPresent() ? names.condition(where, List.of()) : null,
                identity.isPresent() ? names.value(identity, List.of()) : null,
                priority.isPresent() ? priority(priority.withKeys(Vocabulary.PRIORITY, problems), names) : null,
                pick.option(List.of(Pick.values())));
    }

    private static Selector.Priority priority(JsonEntry entry, Names names) {
        Expression by = names.value(entry.get("by"), List.of());
        List<String> order = entry.get("order").texts();
        if (order.isEmpty()) {
            throw entry.get("order").wrong("list the values, best first");
        }
        return new Selector.Priority(by, order);
    }
}
