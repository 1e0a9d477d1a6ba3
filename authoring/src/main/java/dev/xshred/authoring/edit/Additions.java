package dev.xshred.authoring.edit;

import dev.xshred.engine.reading.ContractJson;
import dev.xshred.engine.reading.ContractPrinter;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.databind.JsonNode;

/** Writes new members into the text of a contract, so that its comments and its layout stay. */
public final class Additions {
    private static final String INDENT = "  ";

    private final String text;
    private final StringBuilder result = new StringBuilder();
    private int copied;

    private Additions(String text) {
        this.text = text;
    }

    /** @param extended the text's JSON with members added, and none changed or removed */
    public static String to(String text, JsonNode extended) {
        Additions additions = new Additions(text);
        try (JsonParser json = ContractJson.tokens(text)) {
            json.nextToken();
            additions.object(json, extended, "");
        }
        return additions.result.append(text, additions.copied, text.length()).toString();
    }

    private void object(JsonParser json, JsonNode extended, String name) {
        Set<String> added = new LinkedHashSet<>(extended.propertyNames());
        int end = offset(json.currentLocation());
        String indent = null;
        while (json.nextToken() != JsonToken.END_OBJECT) {
            String member = json.currentName();
            added.remove(member);
            indent = indentAt(offset(json.currentTokenLocation()));
            if (json.nextToken() == JsonToken.START_OBJECT) {
                object(json, extended.path(member), member);
            } else {
                json.skipChildren().finishToken();
            }
            end = offset(json.currentLocation());
        }
        if (added.isEmpty()) {
            return;
        }
        // Insert after any comment that follows the last member, since the comment may describe that member.
        int brace = offset(json.currentTokenLocation());
        int last = text.substring(0, brace).stripTrailing().length();
        boolean needsComma = indent != null
                && !text.substring(end, brace)
                        .replaceAll("(?s)//[^\\n]*|/\\*.*?\\*/", "")
                        .contains(",");
        String inner = indent == null ? indentAt(end) + INDENT : indent;
        String lines = added.stream()
                .map(member -> "\n" + ContractPrinter.member(name, member, extended.get(member), inner))
                .collect(Collectors.joining(","));
        result.append(text, copied, end)
                .append(needsComma ? "," : "")
                .append(text, end, last)
                .append(text.contains("\r\n") ? lines.replace("\n", "\r\n") : lines);
        copied = last;
    }

    private static int offset(TokenStreamLocation location) {
        return (int) location.getCharOffset();
    }

    private String indentAt(int offset) {
        String line = text.substring(text.lastIndexOf('\n', offset - 1) + 1, offset);
        return line.substring(0, line.length() - line.stripLeading().length());
    }
}
