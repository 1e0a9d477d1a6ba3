package dev.xshred.cli.terminal;

import dev.xshred.authoring.Counts;
import dev.xshred.database.ledger.Reason;
import dev.xshred.engine.finding.Finding;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Pieces of what is printed about a pipeline's documents. */
public final class Lines {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Lines() {}

    /** A key or a value may hold line breaks, or a terminal's control characters. */
    public static void print(PrintWriter out, String line) {
        out.println(CONTROL.matcher(line)
                .replaceAll(found -> "\\\\x%02x".formatted((int) found.group().charAt(0))));
    }

    public static String documents(long count) {
        return Counts.count(count, "document");
    }

    /** The first finding, and how many more there are. */
    public static String reason(List<Finding> findings) {
        return findings.isEmpty()
                ? ""
                : findings.get(0) + (findings.size() > 1 ? " (and " + (findings.size() - 1) + " more)" : "");
    }

    public static ObjectNode object() {
        return JsonMapper.shared().createObjectNode();
    }

    public static JsonNode findings(List<Finding> findings, Function<Finding, Map<String, String>> members) {
        return JsonMapper.shared().valueToTree(findings.stream().map(members).toList());
    }

    public static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public static void printWithValues(PrintWriter out, List<Finding> findings) {
        for (Finding finding : findings) {
            print(out, "  " + finding);
            if (finding.value() != null) {
                print(out, "    value: " + finding.value());
            }
        }
    }

    /** The table of rejection counts by reason. Prints nothing if there are none. */
    public static void printReasons(PrintWriter out, List<Reason> reasons) {
        if (!reasons.isEmpty()) {
            TextTable table = new TextTable("rejected", "reason", "table", "column");
            reasons.forEach(reason -> table.add(reason.documents(), reason.code(), reason.table(), reason.column()));
            table.print(out);
        }
    }

    public static String withFindings(long loaded) {
        return "Loaded with findings, such as a value that a policy has changed: " + Counts.count(loaded)
                + " (xshred rejects --changed lists them).";
    }
}
