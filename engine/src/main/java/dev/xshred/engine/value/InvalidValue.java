package dev.xshred.engine.value;

import dev.xshred.engine.finding.FindingCode;
import org.jspecify.annotations.Nullable;

/** A value that cannot be read or does not fit. The message never holds the value. */
public final class InvalidValue extends RuntimeException {

    private final String code;
    private final @Nullable String path;
    private final @Nullable String value;

    public InvalidValue(String code, String message) {
        this(code, message, null, null);
    }

    public InvalidValue(String code, String message, @Nullable String path, @Nullable String value) {
        // An expected outcome on a hot path, so no stack trace is taken.
        super(message, null, false, false);
        this.code = code;
        this.path = path;
        this.value = value;
    }

    static InvalidValue invalid(String message, String value) {
        return new InvalidValue(FindingCode.INVALID, message, null, value);
    }

    static InvalidValue ambiguous(String message, String value) {
        return new InvalidValue(FindingCode.AMBIGUOUS, message, null, value);
    }

    /** The code of the finding that this becomes. */
    public String code() {
        return code;
    }

    public String reason() {
        return String.valueOf(getMessage());
    }

    /** Where in the document, if the thrower knew. */
    public @Nullable String path() {
        return path;
    }

    /** The offending text, if the thrower had it. */
    public @Nullable String value() {
        return value;
    }
}
