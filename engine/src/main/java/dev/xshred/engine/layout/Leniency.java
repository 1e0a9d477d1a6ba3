package dev.xshred.engine.layout;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What the contract allows when a value does not fit its column. Without it, the document is rejected.
 *
 * @param round digits past the scale are rounded, half away from zero
 * @param truncate text that is too long is cut, and the original recorded as a finding
 * @param replaceInvalid any other invalid value is replaced by the substitute, and the original is recorded as a
 *     finding
 * @param substitute of the column's type
 */
public record Leniency(
        boolean round,
        boolean truncate,
        boolean replaceInvalid,
        @Nullable Object substitute) {
    public static final Leniency STRICT = new Leniency(false, false, false, null);
    public static final Leniency ROUNDING = new Leniency(true, false, false, null);

    /** What both allow. */
    public Leniency and(Leniency other) {
        return new Leniency(
                round && other.round,
                truncate && other.truncate,
                replaceInvalid && other.replaceInvalid,
                Objects.deepEquals(substitute, other.substitute) ? substitute : null);
    }

    /** Completes the message of a finding. */
    public String replacement() {
        return substitute == null ? "; stored as null" : "; stored as the default";
    }
}
