package dev.xshred.engine.expr;

import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A function whose arguments are all evaluated first.
 *
 * @param parameters what each argument is converted to; a null for any but {@code ANY} makes the result null
 * @param least how many arguments must be given
 */
record Function(List<Parameter> parameters, int least, int most, Body body) {
    static final Map<String, Function> BY_NAME = all();

    enum Parameter {
        TEXT,
        /** A text of which the function takes only a part, and charges for that itself. */
        WHOLE_TEXT,
        NUMBER,
        INTEGER,
        TIME,
        /** A word such as {@code day}, which the parser turns into a literal. */
        UNIT,
        /** As it is, even null. */
        ANY
    }

    interface Body {
        @Nullable
        Object apply(Arguments arguments);
    }

    static Function of(Body body, Parameter... parameters) {
        return new Function(List.of(parameters), parameters.length, parameters.length, body);
    }

    static Function ofAtLeast(int least, Body body) {
        return new Function(List.of(Parameter.ANY), least, Integer.MAX_VALUE, body);
    }

    Function lastIsOptional() {
        return new Function(parameters, least - 1, most, body);
    }

    Parameter parameter(int index) {
        return parameters.get(Math.min(index, parameters.size() - 1));
    }

    @Nullable
    Object call(@Nullable Object[] values, Expr.At at) {
        Operands operands = at.operands();
        long characters = 0;
        boolean missing = false;
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            values[i] = switch (parameter(i)) {
                case TEXT, WHOLE_TEXT -> value == null ? null : Spelling.of(value);
                case NUMBER, INTEGER -> operands.number(value);
                case TIME -> operands.time(value);
                case UNIT, ANY -> value;
            };
            if (parameter(i) != Parameter.WHOLE_TEXT) {
                at.allowance().spendOn(values[i] instanceof BigDecimal ? values[i] : value);
                characters += values[i] instanceof String text ? text.length() : 0;
            }
            missing |= values[i] == null && parameter(i) != Parameter.ANY;
        }
        // A function whose result can be far longer than its arguments sees to that itself.
        at.allowance().expectCharacters(2 * characters);
        return missing ? null : body.apply(new Arguments(Arrays.asList(values), at));
    }

    /** The converted arguments of one call. */
    record Arguments(List<@Nullable Object> values, Expr.At at) {
        boolean has(int index) {
            return index < values.size();
        }

        String text(int index) {
            return (String) Objects.requireNonNull(values.get(index));
        }

        BigDecimal number(int index) {
            return (BigDecimal) Objects.requireNonNull(values.get(index));
        }

        int integer(int index) {
            return (int) Fitting.integer(number(index), -Integer.MAX_VALUE, Integer.MAX_VALUE, Fitting.Excess.REJECT);
        }

        Temporal time(int index) {
            return (Temporal) Objects.requireNonNull(values.get(index));
        }

        TimeUnit unit(int index) {
            return (TimeUnit) Objects.requireNonNull(values.get(index));
        }

        /** Those from {@code first} on that are not null. */
        List<Object> present(int first) {
            List<Object> present = new ArrayList<>(values.subList(first, values.size()));
            present.removeIf(Objects::isNull);
            return present;
        }
    }

    private static Map<String, Function> all() {
        Map<String, Function> functions = new TreeMap<>();
        functions.put("NULLIF", of(Function::nullIf, Parameter.ANY, Parameter.ANY));
        functions.put("GREATEST", ofAtLeast(1, in -> Aggregate.MAX.extreme(in.present(0), in.at())));
        functions.put("LEAST", ofAtLeast(1, in -> Aggregate.MIN.extreme(in.present(0), in.at())));
        NumberFunctions.addTo(functions);
        TextFunctions.addTo(functions);
        TimeFunctions.addTo(functions);
        return functions;
    }

    private static @Nullable Object nullIf(Arguments in) {
        Integer order = in.at().compare(in.values().get(0), in.values().get(1));
        return order != null && order == 0 ? null : in.values().get(0);
    }
}
