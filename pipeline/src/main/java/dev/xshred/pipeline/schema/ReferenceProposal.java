package dev.xshred.pipeline.schema;

import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns the columns that describe another table's row into a {@code refers}, where a foreign key leads to that row's id.
 *
 * @param column the foreign key's
 * @param key the column by which documents can name a row of the referred table
 */
record ReferenceProposal(Table table, StoredTable stored, String column, StoredTable referred, String id, String key) {
    /** Empty unless the key leads to a generated id, in a table that has a natural key of one column. */
    static Optional<ReferenceProposal> of(
            Table table, StoredTable stored, StoredTable.ForeignKey foreignKey, StoredTable referred) {
        return IdProposal.generatedKey(referred)
                .filter(id -> foreignKey.referred().equals(List.of(id)))
                .flatMap(id -> referred.indexes().stream()
                        .filter(index -> index.unique()
                                && index.columns().size() == 1
                                && !index.columns().contains(id))
                        .findFirst()
                        .map(index -> new ReferenceProposal(
                                table,
                                stored,
                                foreignKey.columns().get(0),
                                referred,
                                id,
                                index.columns().get(0))));
    }

    /**
     * Changes the JSON.
     *
     * @return false if no column of the contract gives the key
     */
    boolean apply(ObjectNode json) {
        ObjectNode entry = Edit.at(json, ContractDraft.placeOf(table)).asObject();
        ObjectNode columns = entry.withObjectProperty("columns");
        Map<String, String> givers = new LinkedHashMap<>();
        columns.forEachEntry((name, mapping) -> meaning(name)
                .filter(any -> mapping.path("from").isString())
                .ifPresent(meant -> givers.putIfAbsent(meant, name)));
        String keyGiver = givers.get(key);
        if (keyGiver == null) {
            return false;
        }
        String keyPath = columns.get(keyGiver).get("from").asString();
        String start = keyPath.substring(0, keyPath.lastIndexOf('/') + 1);
        givers.values()
                .removeIf(name -> !name.equals(keyGiver)
                        && (start.isEmpty()
                                || !columns.get(name).get("from").asString().startsWith(start)));
        // If documents give only the key, the table is treated as a lookup, and no rows are inserted into it.
        boolean isLookup = givers.size() == 1;
        ObjectNode shared = json.objectNode().put("key", key).put("id", id);
        if (isLookup) {
            shared.put("on_missing", "reject");
        }
        givers.forEach((meant, name) -> {
            ObjectNode mapping = columns.remove(name).asObject();
            shared.withObjectProperty("columns")
                    .set(
                            meant,
                            mapping.put(
                                    "from",
                                    isLookup
                                            ? "."
                                            : mapping.get("from").asString().substring(start.length())));
        });
        ObjectNode all = json.withObjectProperty("shared");
        JsonNode earlier = all.putIfAbsent(referred.name().table(), shared);
        if (earlier != null && !paths(earlier).equals(paths(shared))) {
            return false;
        }
        columns.putObject(column)
                .put("from", isLookup ? keyPath : start.substring(0, start.length() - 1))
                .put("refers", referred.name().table());
        if (table.key().contains(keyGiver)) {
            table.key().stream()
                    .map(name -> name.equals(keyGiver) ? column : name)
                    .forEach(entry.putArray("key")::add);
        }
        return true;
    }

    private static List<String> paths(JsonNode shared) {
        return shared.path("columns")
                .valueStream()
                .map(mapping -> mapping.path("from").asString(""))
                .toList();
    }

    /** The referred table's column that one of the contract's stands for, by its name. It must be one that the target lacks. */
    private Optional<String> meaning(String name) {
        if (name.equalsIgnoreCase(column)) {
            return Optional.of(key);
        }
        // Where two columns lead to one table, its name does not say which is meant.
        boolean isOnly = stored.references().stream()
                        .filter(other -> other.table().equals(referred.name()))
                        .count()
                == 1;
        String stems = "(?i)^(" + Pattern.quote(column.replaceFirst("(?i)_?(id|key|fk)$", ""))
                + (isOnly ? "|" + Pattern.quote(referred.name().table()) : "") + ")_?";
        String rest = name.replaceFirst(stems, "");
        if (stored.column(name).isPresent()) {
            return Optional.empty();
        }
        return rest.isEmpty()
                ? Optional.of(key)
                : referred.column(rest)
                        .or(() -> referred.column(name))
                        .map(StoredColumn::name)
                        .filter(meant -> !meant.equals(id) && ((isOnly && meant.equals(key)) || !rest.equals(name)));
    }
}
