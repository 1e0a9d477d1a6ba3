package dev.xshred.database.schema;

import org.jspecify.annotations.Nullable;

/**
 * A way in which the target differs from what a contract needs.
 *
 * @param message says what is wrong and how to fix it
 */
public record Mismatch(
        Severity severity, String table, @Nullable String column, String message) {

    public enum Severity {
        /** Loading cannot start. */
        ERROR,
        /** Loading works, but slowly or with a risk. */
        WARNING,
        /**
         * A column holds less than the contract says. Each value that this affects is a finding, so it is not logged as
         * a warning at each start.
         */
        NARROW
    }

    public boolean isError() {
        return severity == Severity.ERROR;
    }

    @Override
    public String toString() {
        return table + (column == null ? "" : "." + column) + ": " + message;
    }
}
