package dev.xshred.engine.importer;

import dev.xshred.engine.contract.ContractException;
import dev.xshred.engine.importer.OldMapping.Step;
import dev.xshred.engine.syntax.Nearest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads the extractor's format, and refuses what the extractor would. */
final class OldContractReader {
    private static final Set<String> CONTRACT_KEYS = Set.of(
            "description",
            "source_table",
            "source_column",
            "source_application_table",
            "target_schema",
            "table_insertion_order",
            "element_filtering",
            "mappings",
            "enum_mappings",
            "bit_conversions");
    private static final Set<String> MAPPING_KEYS = Set.of(
            "xml_path",
            "xml_attribute",
            "target_table",
            "target_column",
            "data_type",
            "data_length",
            "mapping_type",
            "nullable",
            "default_value",
            "expression",
            "enum_name",
            "description");
    private static final Set<String> ELEMENT_TYPES =
            Set.of(FilterRule.CONTACT, FilterRule.ADDRESS, FilterRule.EMPLOYMENT);
    private static final Pattern STEP = Pattern.compile("([^,()\\s][^,()]*)(?:\\(([^)]*)\\))?");
    private static final Pattern TRUE = Pattern.compile("(?i)true|yes|on|1");

    private final Notes notes;
    private final List<String> problems = new ArrayList<>();

    OldContractReader(Notes notes) {
        this.notes = notes;
    }

    /** Throws {@link ContractException} with every key that is missing or wrong. */
    OldContract read(JsonNode json) {
        json.propertyNames().stream()
                .filter(key -> !CONTRACT_KEYS.contains(key))
                .forEach(key -> notes.ignored(key, "no row depends on these keys"));
        String schema = text(json, "target_schema");
        OldContract contract = new OldContract(
                text(json, "description"),
                schema.isEmpty() ? "dbo" : schema,
                required(json, "", "source_table"),
                required(json, "", "source_column"),
                Elements.REQUEST + "/CustData/" + required(json, "", "source_application_table"),
                rules(json.path("element_filtering").path("filter_rules")),
                tables(json),
                json.path("enum_mappings"),
                json.path("bit_conversions"));
        if (!problems.isEmpty()) {
            throw new ContractException(problems);
        }
        return contract;
    }

    private Map<String, FilterRule> rules(JsonNode list) {
        Map<String, FilterRule> rules = new LinkedHashMap<>();
        for (int i = 0; i < list.size(); i++) {
            JsonNode rule = list.path(i);
            String place = "element_filtering.filter_rules[" + i + "]";
            String type = required(rule, place + ".", "element_type");
            if (!ELEMENT_TYPES.contains(type) || rules.containsKey(type)) {
                notes.ignored(place, "only the first rule for each of contact, address and employment is applied");
                continue;
            }
            String path = required(rule, place + ".", "xml_child_path");
            rules.put(type, new FilterRule(type, text(rule, "description"), path, requiredAttributes(rule)));
        }
        return rules;
    }

    private static Map<String, List<String>> requiredAttributes(JsonNode rule) {
        Map<String, List<String>> required = new LinkedHashMap<>();
        rule.path("required_attributes").forEachEntry((name, values) -> {
            if (values.isArray() || isTrue(values)) {
                required.put(
                        name, values.valueStream().map(OldContractReader::text).toList());
            }
        });
        return required;
    }

    /** Tables missing from {@code table_insertion_order} come last, sorted by name. */
    private Map<String, List<OldMapping>> tables(JsonNode json) {
        JsonNode list = json.path("mappings");
        if (!list.isArray() || list.isEmpty()) {
            problems.add("mappings: list at least one mapping");
        }
        Map<String, List<OldMapping>> byName = IntStream.range(0, list.isArray() ? list.size() : 0)
                .mapToObj(number -> mapping(list.path(number), number))
                .collect(Collectors.groupingBy(OldMapping::table, TreeMap::new, Collectors.toList()));
        Map<String, List<OldMapping>> tables = new LinkedHashMap<>();
        for (JsonNode name : json.path("table_insertion_order")) {
            List<OldMapping> mappings = byName.get(text(name));
            if (mappings == null) {
                notes.ignored(text(name), "no mapping fills this table; the ledger takes the place of a log");
            } else {
                tables.put(text(name), mappings);
            }
        }
        tables.putAll(byName);
        return tables;
    }

    private OldMapping mapping(JsonNode json, int number) {
        String place = "mappings[" + number + "].";
        OldMapping mapping = new OldMapping(
                number,
                required(json, place, "xml_path"),
                text(json, "xml_attribute"),
                required(json, place, "target_table"),
                text(json, "target_column"),
                required(json, place, "data_type").toLowerCase(Locale.ROOT),
                length(json.path("data_length"), place),
                steps(json.path("mapping_type")),
                isTrue(json.path("nullable")),
                json.path("default_value"),
                text(json, "expression"),
                text(json, "enum_name"),
                text(json, "description"));
        json.propertyNames().stream()
                .filter(key -> !MAPPING_KEYS.contains(key))
                .forEach(key -> notes.ignored(
                        mapping.place(),
                        "\"" + key + "\" had no effect in the extractor either"
                                + Nearest.to(key, MAPPING_KEYS)
                                        .map(known -> "; did you mean " + known + "?")
                                        .orElse("")));
        if (mapping.has(Step.CALCULATED) && !mapping.isCalculated()) {
            problems.add(place + "expression: calculated_field needs one");
        }
        return mapping;
    }

    private @Nullable Integer length(JsonNode length, String place) {
        if (length.isMissingNode() || length.isNull()) {
            return null;
        }
        OptionalInt number = length.asIntOpt();
        if (number.isEmpty()) {
            problems.add(place + "data_length: must be a whole number");
        }
        return number.orElse(0);
    }

    private static List<Step> steps(JsonNode types) {
        return (types.isArray() ? types.valueStream() : Stream.of(types))
                .flatMap(type -> STEP.matcher(text(type)).results())
                .map(step -> new Step(
                        step.group(1).strip(),
                        Objects.requireNonNullElse(step.group(2), "").strip()))
                .toList();
    }

    private String required(JsonNode owner, String place, String key) {
        String text = text(owner, key);
        if (text.isEmpty()) {
            problems.add(place + key + ": a contract of the Python extractor needs this text");
        }
        return text;
    }

    private static String text(JsonNode owner, String key) {
        return text(owner.path(key));
    }

    private static String text(JsonNode value) {
        return value.isValueNode() && !value.isNull() ? value.asString().strip() : "";
    }

    /** The extractor's YAML reader takes {@code yes} and {@code on} for true. */
    private static boolean isTrue(JsonNode value) {
        return TRUE.matcher(text(value)).matches();
    }
}
