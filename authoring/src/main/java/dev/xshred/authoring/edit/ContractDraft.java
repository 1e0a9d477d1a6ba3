package dev.xshred.authoring.edit;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.reading.ContractJson;
import dev.xshred.engine.reading.ContractReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A contract's JSON, to try changes on.
 *
 * @param folder the base for the contract's relative file names
 */
public record ContractDraft(JsonNode json, Path folder) {
    /** @param location as {@code --contract} gave it; null to embed the files that it refers to */
    public static ContractDraft of(Contract contract, @Nullable String location) {
        String json = location == null ? contract.selfContainedJson() : contract.json();
        return new ContractDraft(
                ContractJson.parse(json.getBytes(StandardCharsets.UTF_8)),
                location == null || Contracts.isJson(location)
                        ? Path.of("")
                        : Path.of(location.strip()).resolveSibling(""));
    }

    /**
     * Loads a contract whose column types may be missing because they are about to be adopted from the target. Missing
     * types become text.
     */
    public static Contract withoutNeedOfTypes(String location) {
        try {
            return Contracts.load(location);
        } catch (ContractException invalid) {

            if (Contracts.isJson(location)
                    || invalid.problems().stream().noneMatch(problem -> problem.contains(".type"))) {
                throw invalid;
            }
            Path file = Path.of(location.strip());
            JsonNode json = Contracts.parse(file);
            for (JsonNode table : Stream.concat(
                            json.path("tables").valueStream(),
                            json.path("shared").valueStream())
                    .toList()) {
                for (JsonNode column : table.path("columns")) {
                    if (column instanceof ObjectNode members
                            && !members.has("type")
                            && !members.has("refers")
                            && !members.has("audit")) {
                        members.put("type", "text");
                    }
                }
            }
            return ContractReader.read(json, file.resolveSibling(""));
        }
    }

    /** Empty if the result is no valid contract. */
    public Optional<Contract> with(List<Edit> edits) {
        try {
            return Optional.of(ContractReader.read(edited(edits), folder));
        } catch (ContractException invalid) {
            return Optional.empty();
        }
    }

    public JsonNode edited(List<Edit> edits) {
        JsonNode copy = json.deepCopy();
        edits.forEach(edit -> edit.applyTo(copy));
        return copy;
    }

    /** The keys that lead to a table. */
    public static List<String> placeOf(Table table) {
        return List.of(table.isShared() ? "shared" : "tables", table.name());
    }
}
