package dev.xshred.cli.terminal;

import dev.xshred.engine.finding.Finding;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A finding as every command writes it in JSON. */
public final class FindingJson {
    private FindingJson() {}

    /** In their order, and only those that it has. The document's own text is not among them. */
    public static Map<String, String> members(Finding finding) {
        Map<String, String> members = new LinkedHashMap<>();
        members.put("code", finding.code());
        putIfPresent(members, "table", finding.table());
        putIfPresent(members, "column", finding.column());
        putIfPresent(members, "path", finding.path());
        members.put("message", finding.message());
        return members;
    }

    /** With the document's own text, which may be personal data. */
    public static Map<String, String> membersWithValue(Finding finding) {
        Map<String, String> members = members(finding);
        putIfPresent(members, "value", finding.value());
        return members;
    }

    private static void putIfPresent(Map<String, String> members, String name, @Nullable String text) {
        if (text != null) {
            members.put(name, text);
        }
    }
}
