package dev.xshred.engine.api;

import org.jspecify.annotations.Nullable;

/**
 * A reason for a rejection, or a value that a policy has changed.
 *
 * @param code such as {@code too_long}; the manual lists them
 * @param table null if it is about the whole document
 * @param column null if it is about no one column
 * @param path where in the document, if that is known
 * @param message holds none of the document's values, so it is safe to log
 * @param value the text at fault, which may be personal data
 */
public record Finding(
        String code,
        @Nullable String table,
        @Nullable String column,
        @Nullable String path,
        String message,
        @Nullable String value) {
    /** Leaves out the value. */
    @Override
    public String toString() {
        return new dev.xshred.engine.finding.Finding(code, table, column, path, message, null).toString();
    }
}
