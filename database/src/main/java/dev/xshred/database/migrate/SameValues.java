package dev.xshred.database.migrate;

import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.reading.ContractReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tells whether a new contract is known to give every document the values that it has. In doubt it does not. */
public final class SameValues {
    private final Counterparts names;

    private SameValues(Counterparts names) {
        this.names = names;
    }

    /** True if the two differ only in names, in descriptions, in wider types, and in what the new one leaves out. */
    public static boolean under(Counterparts names) {
        SameValues comparison = new SameValues(names);
        return comparison.normalized(names.before, true).equals(comparison.normalized(names.after, false));
    }

    /** In the new contract's names, and without what decides no value. */
    private List<JsonNode> normalized(Wording wording, boolean isFormer) {
        Layout layout = (isFormer ? names.from() : names.to()).layout();
        List<JsonNode> members = new ArrayList<>();
        for (JsonNode member : wording.members()) {
            ObjectNode copy = member.deepCopy()
                    .asObject()
                    .remove(List.of(
                            "$schema",
                            "name",
                            "description",
                            "source",
                            ContractReader.AUTO_EVOLVE,
                            ContractReader.IGNORE,
                            "tables",
                            "shared"));
            ObjectNode tables = copy.putObject("tables");
            for (String kind : List.of("tables", "shared")) {
                member.path(kind).forEachEntry((name, entry) -> {
                    Table table = layout.table(name);
                    (isFormer ? names.successor(table) : Optional.of(table))
                            .ifPresent(now -> tables.set(now.name(), normalized(entry, table, now, isFormer)));
                });
            }
            members.add(copy);
        }
        return members;
    }

    private JsonNode normalized(JsonNode entry, Table table, Table now, boolean isFormer) {
        // The layouts show these, whatever they are called.
        ObjectNode copy = entry.deepCopy()
                .asObject()
                .remove(List.of("description", ContractReader.WAS, "key", "id", "parent", "parent_key", "columns"));
        copy.put("key", !isFormer || names.keepsShape(now, table));
        ObjectNode columns = copy.putObject("columns");
        entry.path("columns").forEachEntry((name, column) -> {
            Optional<String> successor = isFormer ? names.successor(table, name) : Optional.of(name);
            // Whether a row is empty depends on all its columns.
            if (successor.isPresent() || entry.path("skip_empty").asBoolean(false)) {
                ObjectNode own = column.deepCopy()
                        .asObject()
                        .remove(List.of("description", ContractReader.WAS, "type", "refers"));
                Column mapped = table.column(name);
                own.put(
                        "type",
                        successor
                                .map(now::column)
                                .filter(wider -> onlyHoldsMore(mapped, wider))
                                .orElse(mapped)
                                .type()
                                .toString());
                own.put(
                        "refers",
                        !isFormer || mapped.refers() == null
                                ? mapped.refers()
                                : names.successor(names.from().layout().table(mapped.refers()))
                                        .map(Table::name)
                                        .orElse(""));
                columns.set(successor.orElse(name), own);
            }
        });
        return copy;
    }

    /** A value that was cut or dropped has a finding, by which its document is found. One that was rounded has none. */
    private static boolean onlyHoldsMore(Column former, Column now) {
        return Comparison.widens(former.type(), now.type())
                && (former.type().scale() == now.type().scale()
                        || !former.leniency().round());
    }
}
