package dev.xshred.database.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.reading.ContractJson;
import dev.xshred.engine.reading.ContractReader;
import java.util.List;
import tools.jackson.databind.JsonNode;

/**
 * The JSON definitions of the tables and columns in a pipeline's contracts. A table that several contracts fill has one
 * in each.
 */
final class Wording {
    private static final List<String> TABLES = List.of("tables", "shared");

    private final List<JsonNode> members;

    Wording(ContractSet contract) {
        this.members = contract.members().stream()
                .map(member -> ContractJson.parse(member.selfContainedJson().getBytes(UTF_8)))
                .toList();
    }

    List<JsonNode> members() {
        return members;
    }

    List<JsonNode> of(String table) {
        return members.stream()
                .flatMap(member -> TABLES.stream().map(kind -> member.path(kind).path(table)))
                .filter(JsonNode::isObject)
                .toList();
    }

    /** None for a column that the table inherits. */
    List<JsonNode> of(String table, String column) {
        return of(table).stream()
                .map(entry -> entry.path("columns").path(column))
                .filter(JsonNode::isObject)
                .toList();
    }

    /** Empty if none has a former name. */
    static String was(List<JsonNode> entries) {
        return entries.stream()
                .map(entry -> entry.path(ContractReader.WAS).asString(""))
                .filter(name -> !name.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** Just these keys of each entry, to compare with another contract's. */
    static List<JsonNode> only(List<JsonNode> entries, String... keys) {
        return entries.stream()
                .<JsonNode>map(entry -> entry.deepCopy().asObject().retain(keys))
                .distinct()
                .toList();
    }

    static List<JsonNode> without(List<JsonNode> entries, String... keys) {
        return entries.stream()
                .<JsonNode>map(entry -> entry.deepCopy().asObject().remove(List.of(keys)))
                .distinct()
                .toList();
    }
}
