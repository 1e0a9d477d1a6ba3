package dev.xshred.authoring.edit;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.reading.ContractJson;
import dev.xshred.engine.reading.ContractReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A contract's JSON, to try changes on.
 *
 * @param folder where the files that it names lie
 */
public record ContractDraft(JsonNode json, Path folder) {
    /** @param location as {@code --contract} gave it */
    public static ContractDraft of(Contract contract, String location) {
        JsonNode json = ContractJson.parse(contract.json().getBytes(StandardCharsets.UTF_8));
        return new ContractDraft(
                json,
                Contracts.isJson(location)
                        ? Path.of("")
                        : Path.of(location.strip()).resolveSibling(""));
    }

    /** A contract that is about to adopt its types may leave them out. It loads here with text in their place. */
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
            for (JsonNode table : json.path("tables")) {
                for (JsonNode column : table.path("columns")) {
                    if (column instanceof ObjectNode members && !members.has("type")) {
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
}
