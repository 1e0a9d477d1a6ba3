package dev.xshred.engine.importer;

import dev.xshred.engine.contract.ContractException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * The parts of the extractor's contract that have an effect.
 *
 * @param rules by element type
 * @param tables the mappings of each table, in the order of insertion
 */
record OldContract(
        String description,
        String schema,
        String sourceTable,
        String sourceColumn,
        String applicationPath,
        Map<String, FilterRule> rules,
        Map<String, List<OldMapping>> tables,
        JsonNode enums,
        JsonNode bits) {

    FilterRule rule(String elementType) {
        FilterRule rule = rules.get(elementType);
        if (rule == null) {
            throw new ContractException("element_filtering.filter_rules: the mappings need a rule whose"
                    + " \"element_type\" is " + elementType);
        }
        return rule;
    }

    List<OldMapping> mappingsOf(String table) {
        return tables.getOrDefault(table, List.of());
    }

    Stream<OldMapping> mappings() {
        return tables.values().stream().flatMap(List::stream);
    }
}
