package dev.xshred.engine.expr;

import dev.xshred.engine.api.ExpressionFunction;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.value.InvalidValue;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that jars on the class path add. They are looked for only when an expression has an unknown name. */
final class AddedFunctions {
    private AddedFunctions() {}

    /** By their names in capitals. A name has several if two jars define it. */
    static Map<String, List<ExpressionFunction>> load() {
        return ServiceLoader.load(ExpressionFunction.class, AddedFunctions.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .collect(Collectors.groupingBy(function -> function.name().toUpperCase(Locale.ROOT)));
    }

    static Function adapted(ExpressionFunction added) {
        return Function.of(
                in -> call(added, in.present(0)),
                added.parameters().stream()
                        .map(type -> Function.Parameter.valueOf(type.name()))
                        .toArray(Function.Parameter[]::new));
    }

    private static @Nullable Object call(ExpressionFunction added, List<Object> arguments) {
        Object result;
        try {
            result = added.apply(arguments);
        } catch (RuntimeException e) {
            // Its message may quote the document, so it goes where values go.
            throw new InvalidValue(
                    FindingCode.INVALID,
                    added.name() + " refuses it with " + e.getClass().getSimpleName(),
                    null,
                    e.getMessage());
        }
        if (result instanceof Integer || result instanceof Long) {
            return BigDecimal.valueOf(((Number) result).longValue());
        }
        if (result == null
                || Stream.of(
                                String.class,
                                BigDecimal.class,
                                Boolean.class,
                                LocalDate.class,
                                LocalTime.class,
                                LocalDateTime.class,
                                OffsetDateTime.class)
                        .anyMatch(type -> type.isInstance(result))) {
            return result;
        }
        throw new InvalidValue(
                FindingCode.INVALID,
                added.name() + " gives a " + result.getClass().getSimpleName() + ", which no expression can hold");
    }
}
