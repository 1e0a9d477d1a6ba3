package dev.xshred.engine.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function for contracts' expressions. List its class in {@code
 * META-INF/services/dev.xshred.engine.api.ExpressionFunction}, and give it a public constructor without parameters.
 *
 * <p>It must be thread-safe, and its result must depend on its arguments alone. Otherwise a replay would change rows, and
 * {@code verify} would find differences.
 */
public interface ExpressionFunction {
    /** What an argument is converted to before the call, as for a built-in function. */
    enum Type {
        /** A {@code String}. */
        TEXT,
        /** A {@code BigDecimal}. */
        NUMBER,
        /** A {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime} or {@code OffsetDateTime}. */
        TIME
    }

    /** Its name in an expression, in any letter case. A built-in function of that name wins. */
    String name();

    /** One for each argument; at least one. */
    List<Type> parameters();

    /**
     * Computes the result. It is not called if an argument is null: the result is then null.
     *
     * @return a value of one of the parameters' classes, an {@code Integer}, a {@code Long}, a {@code Boolean}, or null
     * @throws IllegalArgumentException if the arguments are invalid. Like any other exception, it makes the value
     *     invalid, and the column's {@code on_invalid} decides about the document
     */
    @Nullable
    Object apply(List<Object> arguments);
}
