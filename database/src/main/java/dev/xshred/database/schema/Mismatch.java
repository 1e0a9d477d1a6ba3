package dev.xshred.database.schema;

import org.jspecify.annotations.Nullable;

/**
 * A way in which the target differs from what a contract needs.
 *
 * @param message says what is wrong and how to mend it
 */
public record Mismatch(
        Severity severity, String table, @Nullable String column, String message) {

    public enum Severity {
        /** Loading cannot start. */
        ERROR,
        /** Loading works, but slowly or with more rejections than the contract alone would give. */
        WARNING
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    @Override
    public String toString() {
        return table + (column == null ? "" : "." + column) + ": " + message;
    }
}
