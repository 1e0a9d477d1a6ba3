package dev.xshred.engine.importer;

import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.value.Cleaning;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Where a native column's value comes from, and the steps that it goes through. A native column cleans once and then
 * looks up once, so a longer chain folds into an expression.
 *
 * @param key {@code from}, {@code expr} or {@code value}
 */
record Value(
        String key,
        JsonNode source,
        @Nullable Cleaning cleaning,
        @Nullable String lookup) {
    static Value at(String path) {
        return new Value("from", StringNode.valueOf(path), null, null);
    }

    static Value computed(String expression) {
        return new Value("expr", StringNode.valueOf(expression), null, null);
    }

    static Value constant(JsonNode value) {
        return new Value("value", value, null, null);
    }

    Value cleaned(Cleaning step) {
        return hasSteps() || isConstant() ? computed(expression()).cleaned(step) : new Value(key, source, step, null);
    }

    Value lookedUp(String name) {
        return lookup != null || isConstant()
                ? computed(expression()).lookedUp(name)
                : new Value(key, source, cleaning, name);
    }

    /** Null where {@code other} is, and else this. */
    Value onlyIfThereIs(Value other) {
        return computed("CASE WHEN " + other.expression() + " IS NOT NULL THEN " + expression() + " END");
    }

    /** The first that is neither null nor blank. */
    static Value firstOf(List<Value> values) {
        return values.size() == 1
                ? values.get(0)
                : computed(ExpressionText.firstOf(values.stream()
                        .map(value ->
                                value.lookup != null ? value.expression() : "NULLIF(" + value.expression() + ", '')")
                        .toList()));
    }

    boolean isBarePath() {
        return key.equals("from") && !hasSteps();
    }

    String expression() {
        String text = key.equals("from") ? ExpressionText.path(source.asString()) : source.asString();
        if (isConstant()) {
            text = source.isNull() ? "NULL" : source.isString() ? ExpressionText.text(text) : text;
        }
        if (cleaning != null) {
            text = "NULLIF(" + (cleaning == Cleaning.DIGITS ? "DIGITS(" : "NUMBER_IN(") + text + "), '')";
        }
        return lookup == null ? text : "LOOKUP(" + ExpressionText.text(lookup) + ", " + text + ")";
    }

    /** @param type null in a template, whose table gives it */
    ObjectNode column(@Nullable ColumnType type) {
        ObjectNode column = Json.object().set(key, source);
        if (type != null) {
            column.put("type", type.toString());
        }
        if (cleaning != null) {
            column.put("clean", cleaning.name().toLowerCase(Locale.ROOT));
        }
        return lookup == null ? column : column.put("lookup", lookup);
    }

    private boolean hasSteps() {
        return cleaning != null || lookup != null;
    }

    private boolean isConstant() {
        return key.equals("value");
    }
}
