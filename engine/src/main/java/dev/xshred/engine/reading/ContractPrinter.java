package dev.xshred.engine.reading;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Lays a contract out for people to read and compare: one column a line, and anything else on one if it fits. */
public final class ContractPrinter {
    private static final int WIDTH = 120;
    private static final String INDENT = "  ";
    private static final Set<String> ONE_MEMBER_A_LINE =
            Set.of("shared", "tables", "lookups", "choices", "checks", "columns");

    private ContractPrinter() {}

    /** The text ends with a line break. Members keep their order. */
    public static String print(JsonNode contract) {
        return broken(contract, "", "") + "\n";
    }

    private static String broken(JsonNode json, String name, String indent) {
        String inner = indent + INDENT;
        Stream<String> lines = json.isObject()
                ? json.propertyStream().map(member -> member(name, member.getKey(), member.getValue(), inner))
                : json.valueStream().map(item -> fitted(inner, item, "", inner));
        List<String> brackets = json.isObject() ? List.of("{", "}") : List.of("[", "]");
        return lines.collect(Collectors.joining(",\n", brackets.get(0) + "\n", "\n" + indent + brackets.get(1)));
    }

    /** @param owner the name of the object that contains this member */
    public static String member(String owner, String name, JsonNode value, String indent) {
        String start = indent + ContractJson.compact(name) + ": ";
        if (owner.equals("columns")) {
            return start + inline(value);
        }
        // The members of these are named by the user, so "columns" among them is a name like any other.
        String role = ONE_MEMBER_A_LINE.contains(owner) ? "" : name;
        return (owner.equals("tables") || owner.equals("shared") || ONE_MEMBER_A_LINE.contains(role))
                        && !value.isEmpty()
                ? start + broken(value, role, indent)
                : fitted(start, value, role, indent);
    }

    private static String fitted(String start, JsonNode json, String name, String indent) {
        String line = start + inline(json);
        return line.length() < WIDTH || json.isEmpty() ? line : start + broken(json, name, indent);
    }

    private static String inline(JsonNode json) {
        if (json.isEmpty()) {
            return ContractJson.compact(json);
        }
        return json.isObject()
                ? json.propertyStream()
                        .map(member -> ContractJson.compact(member.getKey()) + ": " + inline(member.getValue()))
                        .collect(Collectors.joining(", ", "{ ", " }"))
                : json.valueStream().map(ContractPrinter::inline).collect(Collectors.joining(", ", "[", "]"));
    }
}
