package dev.xshred.engine.layout;

import org.jspecify.annotations.Nullable;

/**
 * @param required whether every row of an accepted document has a value here
 * @param refers the table whose id the database stores here. A row has that row's key in its place, formatted by
 *     {@link dev.xshred.engine.rows.Keys}
 * @param audit what the writer stores here. The engine leaves it null
 */
public record Column(
        String name,
        ColumnType type,
        boolean required,
        Leniency leniency,
        @Nullable String refers,
        @Nullable Audit audit,
        @Nullable String description) {
    /** One that holds a value. */
    public Column(String name, ColumnType type, boolean required, Leniency leniency) {
        this(name, type, required, leniency, null, null, null);
    }

    /** One that holds the id of a table's row. */
    public static Column referring(String name, String table, boolean required) {
        return new Column(name, ColumnType.of(ColumnType.Kind.TEXT), required, Leniency.STRICT, table, null, null);
    }

    /** A column of another table, which holds the same values. */
    public Column copiedAs(String otherName, boolean isRequired) {
        return new Column(otherName, type, isRequired, leniency, refers, null, null);
    }

    /** Merges two definitions of the column, keeping only the constraints and leniencies that both have. */
    public Column and(Column other) {
        return new Column(
                name,
                type,
                required && other.required,
                leniency.and(other.leniency),
                refers,
                audit,
                description == null ? other.description : description);
    }

    public Column optional() {
        return new Column(name, type, false, leniency, refers, audit, description);
    }
}
