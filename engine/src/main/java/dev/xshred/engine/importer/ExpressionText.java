package dev.xshred.engine.importer;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Formats the pieces of a native expression. */
final class ExpressionText {
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z]\\w*_\\w+");

    private ExpressionText() {}

    static String text(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    static String path(String path) {
        return "{" + path + "}";
    }

    /** No keyword has an underscore, so only other names need quotes. */
    static String column(String name) {
        return PLAIN_NAME.matcher(name).matches() ? name : "\"" + name.replace("\"", "\"\"") + "\"";
    }

    static String firstOf(List<String> expressions) {
        return expressions.size() == 1 ? expressions.get(0) : "COALESCE(" + String.join(", ", expressions) + ")";
    }

    /** In any letter case. */
    static String isAmong(String expression, List<String> codes) {
        List<String> texts = codes.stream()
                .map(code -> text(code.strip().toUpperCase(Locale.ROOT)))
                .toList();
        return "UPPER(" + expression + ")"
                + (texts.size() == 1 ? " = " + texts.get(0) : " IN (" + String.join(", ", texts) + ")");
    }

    static String isMeaningful(String expression) {
        return "LOWER(" + expression + ") NOT IN ('', 'null', 'none')";
    }
}
