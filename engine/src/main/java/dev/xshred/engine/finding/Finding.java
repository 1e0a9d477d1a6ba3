package dev.xshred.engine.finding;

import org.jspecify.annotations.Nullable;

/**
 * A reason for a rejection or, in an accepted document, a value that a lenient column changed.
 *
 * @param code a stable name for the kind of problem, in snake case
 * @param path where in the document
 * @param message never holds a name or a value of the document, so it is safe to log
 * @param value the document's own text, or words that quote it. It may be personal data: store it, never log it
 */
public record Finding(
        String code,
        @Nullable String table,
        @Nullable String column,
        @Nullable String path,
        String message,
        @Nullable String value) {

    /** The start of the message when XSD validation fails on the document's structure rather than on a value. */
    public static final String INVALID_STRUCTURE = "the structure is invalid";

    /** A finding about the document as a whole. */
    public static Finding of(String code, String message) {
        return new Finding(code, null, null, null, message, null);
    }

    /**
     * The message, plus the parser's or validator's own text for a markup error. That text quotes the document, so show
     * it to the document's owner but never log it.
     */
    public String explanation() {
        boolean inMarkup = code.equals(FindingCode.MALFORMED)
                || code.equals(FindingCode.WRONG_ROOT)
                || (code.equals(FindingCode.SCHEMA) && message.startsWith(INVALID_STRUCTURE));
        return inMarkup && value != null ? message + " (" + value + ")" : message;
    }

    /** Leaves the value out. */
    @Override
    public String toString() {
        String place = table == null ? "" : " in " + table + (column == null ? "" : "." + column);
        return code + place + (path == null ? "" : " at " + path) + ": " + message;
    }
}
