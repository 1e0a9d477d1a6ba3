package dev.xshred.engine.expr;

import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Notation;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.value.Texts;
import dev.xshred.engine.value.Times;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Comparator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts values to the type that an operator needs. A blank string counts as null unless the operator needs text. */
record Operands(Notation notation) {
    /** Bounds the work that one expression can cause. */
    static final int MOST_DIGITS = 10_000;

    static boolean isEmpty(@Nullable Object value) {
        return value == null || (value instanceof String text && Texts.isBlank(text));
    }

    /** A column's or a lookup's value as one of the kinds that expressions know. */
    static @Nullable Object admit(@Nullable Object value) {
        if (value instanceof String) {
            return value;
        }
        if (value instanceof Short || value instanceof Integer || value instanceof Long) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            return BigDecimal.valueOf(number);
        }
        return value == null || value instanceof BigDecimal || value instanceof Boolean || value instanceof Temporal
                ? value
                : Spelling.of(value);
    }

    static @Nullable Boolean truth(@Nullable Object value) {
        if (value instanceof Boolean truth) {
            return truth;
        }
        if (value == null || isEmpty(value)) {
            return null;
        }
        return Conversion.truth(value instanceof String text ? Texts.trim(text) : value);
    }

    @Nullable
    BigDecimal number(@Nullable Object value) {
        if (value == null || isEmpty(value)) {
            return null;
        }
        return value instanceof BigDecimal number ? number : notation.number(Texts.trim(Spelling.of(value)));
    }

    @Nullable
    Temporal time(@Nullable Object value) {
        if (value == null || isEmpty(value)) {
            return null;
        }
        return value instanceof Temporal time ? time : notation.time(Texts.trim(Spelling.of(value)));
    }

    static BigDecimal bounded(BigDecimal number) {
        if (number.precision() > MOST_DIGITS || Math.abs(number.scale()) > MOST_DIGITS) {
            throw tooLarge();
        }
        return number;
    }

    static InvalidValue tooLarge() {
        return new InvalidValue(FindingCode.OUT_OF_RANGE, "a result of more than " + MOST_DIGITS + " digits");
    }

    /** Null if either side is. A text takes the kind of the other side. */
    @Nullable
    Integer compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return null;
        }
        if (left instanceof String one && right instanceof String other) {
            return compareTexts(one, other);
        }
        if (left instanceof Boolean || right instanceof Boolean) {
            return compare(truth(left), truth(right), Boolean::compare);
        }
        if (left instanceof Temporal || right instanceof Temporal) {
            return compare(time(left), time(right), Operands::compareTimes);
        }
        return compare(number(left), number(right), BigDecimal::compareTo);
    }

    private static <T> @Nullable Integer compare(@Nullable T left, @Nullable T right, Comparator<T> order) {
        return left == null || right == null ? null : order.compare(left, right);
    }

    private int compareTexts(String left, String right) {
        if (left.equals(right)) {
            return 0;
        }
        if (notation.mayBeNumberOrTime(left) && notation.mayBeNumberOrTime(right)) {
            Pair<BigDecimal> numbers = Pair.read(left, right, notation::number);
            if (numbers != null) {
                return numbers.left().compareTo(numbers.right());
            }
            Pair<Temporal> times = Pair.read(left, right, notation::time);
            if (times != null && Times.hasDate(times.left()) == Times.hasDate(times.right())) {
                return compareTimes(times.left(), times.right());
            }
        }
        return compareCodePoints(left, right);
    }

    private static int compareCodePoints(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    private static int compareTimes(Temporal left, Temporal right) {
        return Times.hasDate(left) || Times.hasDate(right)
                ? Times.timestamp(left).compareTo(Times.timestamp(right))
                : Times.timeOfDay(left).compareTo(Times.timeOfDay(right));
    }

    static boolean isAmbiguous(InvalidValue fault) {
        return fault.code().equals(FindingCode.AMBIGUOUS);
    }

    private record Pair<T>(T left, T right) {
        /**
         * Returns null unless both strings parse. If only ambiguity prevents that, it throws, because comparing them as
         * text would be silently wrong.
         */
        static <T> @Nullable Pair<T> read(String left, String right, Function<String, T> reader) {
            try {
                return new Pair<>(reader.apply(Texts.trim(left)), reader.apply(Texts.trim(right)));
            } catch (InvalidValue fault) {
                if (isAmbiguous(fault) && couldRead(right, reader)) {
                    throw fault;
                }
                return null;
            }
        }

        private static boolean couldRead(String text, Function<String, ?> reader) {
            try {
                return reader.apply(Texts.trim(text)) != null;
            } catch (InvalidValue fault) {
                return isAmbiguous(fault);
            }
        }
    }
}
