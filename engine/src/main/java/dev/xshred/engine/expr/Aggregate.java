package dev.xshred.engine.expr;

import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Combines the values of a path's nodes into one. As in SQL, nulls are skipped, and no values give null. */
enum Aggregate {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX,
    STRING_AGG;

    Total start(@Nullable Object separator, Expr.At at) {
        return new Total(this, separator == null ? "" : Spelling.of(separator), at);
    }

    /** For MIN and MAX. */
    @Nullable
    Object extreme(List<Object> values, Expr.At at) {
        Object best = null;
        for (Object value : values) {
            best = better(value, best, at);
        }
        return best;
    }

    private @Nullable Object better(Object value, @Nullable Object best, Expr.At at) {
        Integer order = at.compare(value, best);
        return Operands.isEmpty(best) || (order != null && (this == MIN ? order < 0 : order > 0)) ? value : best;
    }

    /** Takes the values one by one, since all of them together may be far larger than the document. */
    static final class Total {
        private final Aggregate aggregate;
        private final String separator;
        private final Expr.At at;
        private final List<String> texts = new ArrayList<>();
        private long characters;
        private long bytes;
        private long count;
        private BigDecimal sum = BigDecimal.ZERO;
        private @Nullable Object best;

        private Total(Aggregate aggregate, String separator, Expr.At at) {
            this.aggregate = aggregate;
            this.separator = separator;
            this.at = at;
        }

        void add(Object value) {
            switch (aggregate) {
                case COUNT -> count++;
                case SUM, AVG -> {
                    BigDecimal number = at.operands().number(value);
                    if (number != null) {
                        sum = at.allowance().made(sum.add(number));
                        count++;
                    }
                }
                case MIN, MAX -> {
                    best = Operands.isEmpty(value) ? best : aggregate.better(value, best, at);
                    bytes = best instanceof String text ? 2L * text.length() : 0;
                }
                case STRING_AGG -> {
                    String text = Spelling.of(value);
                    texts.add(text);
                    characters += text.length() + (long) separator.length();
                    bytes += Footprint.of(text) + 3 * Footprint.REFERENCE;
                }
            }
        }

        /** The heap that it holds so far. */
        long bytes() {
            return bytes;
        }

        @Nullable
        Object result() {
            at.allowance().expectCharacters(characters);
            return switch (aggregate) {
                case COUNT -> BigDecimal.valueOf(count);
                case SUM -> count == 0 ? null : sum;
                case AVG -> count == 0 ? null : Arithmetic.DIVIDE.apply(sum, BigDecimal.valueOf(count));
                case MIN, MAX -> best;
                case STRING_AGG -> texts.isEmpty() ? null : String.join(separator, texts);
            };
        }
    }
}
