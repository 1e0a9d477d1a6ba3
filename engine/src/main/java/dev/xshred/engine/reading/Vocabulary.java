package dev.xshred.engine.reading;

import java.util.List;
import java.util.stream.Stream;

/** The keys of each kind of object in a contract. The JSON Schema lists the same. */
final class Vocabulary {
    /** Set for the contract as a whole, or for one column. */
    static final List<String> POLICIES = List.of(
            "trim",
            "empty",
            "null_if",
            "round",
            "on_too_long",
            "on_invalid",
            "locale",
            "formats",
            "zone",
            "pivot_year");

    static final List<String> CONTRACT = withPolicies(
            "$schema",
            "xshred",
            "name",
            "description",
            "source",
            "target_schema",
            "auto_evolve",
            "root",
            "when",
            "namespaces",
            "attribute_case",
            "require",
            "ignore",
            "on_unread",
            "xsd",
            "xslt",
            "encoding",
            "entities",
            "lookups",
            "choices",
            "checks",
            "shared",
            "tables");
    static final List<String> XSD = List.of("start", "files");
    static final List<String> XSD_FILE = List.of("text", "base64", "links");
    static final List<String> SOURCE = List.of("schema", "table", "key_column", "xml_column", "listed_in");
    static final List<String> ROOT_TABLE = List.of("description", "was", "key", "id", "columns", "choices", "checks");
    static final List<String> SHARED_TABLE = Stream.concat(ROOT_TABLE.stream(), Stream.of("on_missing", "on_change"))
            .toList();
    static final List<String> CHILD_TABLE = Stream.concat(
                    ROOT_TABLE.stream(),
                    Stream.of(
                            "parent",
                            "parent_key",
                            "rows",
                            "keep_if",
                            "skip_empty",
                            "on_duplicate",
                            "on_taken",
                            "templates",
                            "pairs",
                            "recursive",
                            "stable_positions"))
            .toList();
    static final List<String> VALUE_SOURCES = List.of("from", "expr", "value");
    static final List<String> COLUMN = withPolicies(
            "description",
            "was",
            "from",
            "expr",
            "value",
            "type",
            "required",
            "default",
            "clean",
            "lookup",
            "fallback",
            "encoding",
            "refers",
            "audit");

    /** All that goes with {@code refers}, and with {@code audit}. */
    static final List<String> REFERRING_COLUMN = List.of("description", "was", "refers", "from", "required");

    static final List<String> AUDIT_COLUMN = List.of("description", "was", "audit", "type");
    static final List<String> SELECTOR = List.of("description", "from", "where", "identity", "priority", "pick");
    static final List<String> PRIORITY = List.of("by", "order");
    static final List<String> TEMPLATE = List.of("description", "rows", "keep_if", "columns");
    static final List<String> PAIRS = List.of("name", "value", "from");
    static final List<String> RECURSIVE = List.of("rows", "link");

    private Vocabulary() {}

    private static List<String> withPolicies(String... keys) {
        return Stream.concat(Stream.of(keys), POLICIES.stream()).toList();
    }
}
