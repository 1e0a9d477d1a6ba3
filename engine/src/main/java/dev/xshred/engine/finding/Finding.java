package dev.xshred.engine.finding;

import org.jspecify.annotations.Nullable;

/**
 * A reason for a rejection or, in an accepted document, a value that a lenient column changed.
 *
 * @param code a stable name for the kind of fault, in snake case
 * @param path where in the document
 * @param message never holds a value of the document, so it is safe to log
 * @param value the document's own text. It may be personal data: store it, never log it
 */
public record Finding(
        String code,
        @Nullable String table,
        @Nullable String column,
        @Nullable String path,
        String message,
        @Nullable String value) {

    /** A finding about the document as a whole. */
    public static Finding of(String code, String message) {
        return new Finding(code, null, null, null, message, null);
    }

    /** Leaves the value out. */
    @Override
    public String toString() {
        String place = table == null ? "" : " in " + table + (column == null ? "" : "." + column);
        return code + place + (path == null ? "" : " at " + path) + ": " + message;
    }
}
