package dev.xshred.database.dialect;

import java.util.ArrayList;
import java.util.List;

/** A piece of SQL, and the values for its parameters in their order. */
public record Sql(String text, List<Value> values) {
    /** @param text as a position spells it */
    public record Value(SourceColumn column, String text) {}

    public static Sql of(String text) {
        return new Sql(text, List.of());
    }

    /** Such as {@code id >= ?}. */
    public static Sql compare(String reference, String operator, Value value) {
        return new Sql(reference + " " + operator + " " + value.column().parameter(), List.of(value));
    }

    /** The conditions in brackets, with {@code AND} or {@code OR} between them. */
    public static Sql join(String operator, List<Sql> conditions) {
        List<Value> values = new ArrayList<>();
        conditions.forEach(condition -> values.addAll(condition.values()));
        List<String> texts = conditions.stream().map(Sql::text).toList();
        return new Sql("(" + String.join(" " + operator + " ", texts) + ")", values);
    }
}
