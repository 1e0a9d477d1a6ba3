package dev.xshred.engine.expr;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.path.Anchor;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.path.Slice;
import dev.xshred.engine.value.BinaryEncoding;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Lookup;
import dev.xshred.engine.value.Spelling;
import dev.xshred.engine.value.Texts;
import dev.xshred.engine.xml.Node;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A part of a parsed expression. */
sealed interface Expr
        permits Condition,
                Expr.Literal,
                Expr.PathValue,
                Expr.ColumnValue,
                Expr.Calculation,
                Expr.Case,
                Expr.Coalesce,
                Expr.Cast,
                Expr.Call,
                Expr.LookedUp,
                Expr.OverPath,
                Expr.Shared {
    @Nullable
    Object evaluate(At at);

    /** This expression without its caching {@link Shared} wrapper. */
    default Expr bare() {
        return this;
    }

    /** The steps for one evaluation of a part, by the length of its text. Long values are charged separately. */
    static int weight(int characters) {
        return 4 + Math.min(characters, 96);
    }

    record At(Node node, RowScope scope, Operands operands) {
        Allowance allowance() {
            return node.allowance();
        }

        /** Evaluates a part, and charges for a pass over its value. */
        @Nullable
        Object valueOf(Expr part) {
            Object value = part.evaluate(this);
            allowance().spendOn(value);
            return value;
        }

        @Nullable
        BigDecimal numberOf(Expr part) {
            BigDecimal number = operands.number(valueOf(part));
            allowance().spendOn(number);
            return number;
        }

        /** Short values are not charged, or a long IN list would use up the work limit. */
        @Nullable
        Integer compare(@Nullable Object left, @Nullable Object right) {
            spendIfLong(left);
            spendIfLong(right);
            return operands.compare(left, right);
        }

        private void spendIfLong(@Nullable Object value) {
            if (value instanceof String text
                    ? text.length() > 64
                    : value instanceof BigDecimal number && number.precision() + Math.abs(number.scale()) > 64) {
                allowance().spendOn(value);
            }
        }
    }

    /** A part that is the same for many rows. */
    record Shared(Expr part, Anchor anchor) implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            return anchor.repeatsAt(at.node())
                    ? anchor.<@Nullable Object>recall(this, at.node(), at.scope(), () -> part.evaluate(at))
                    : part.evaluate(at);
        }

        @Override
        public Expr bare() {
            return part;
        }
    }

    record Literal(@Nullable Object value) implements Expr {
        static final Literal NULL = new Literal(null);

        @Override
        public @Nullable Object evaluate(At at) {
            return value;
        }
    }

    record PathValue(Path path) implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            String text = path.value(at.node(), at.scope());
            return text == null ? null : at.allowance().trimmed(text);
        }
    }

    record ColumnValue(int index) implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            return Operands.admit(at.scope().column(index));
        }
    }

    record Calculation(Arithmetic operator, Expr left, Expr right) implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            BigDecimal one = at.numberOf(left);
            BigDecimal other = at.numberOf(right);
            return one == null || other == null ? null : at.allowance().made(operator.apply(one, other));
        }
    }

    record When(Expr condition, Expr result) {}

    record Case(List<When> whens, Expr otherwise) implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            for (int i = 0; i < whens.size(); i++) {
                When when = whens.get(i);
                if (Boolean.TRUE.equals(Operands.truth(at.valueOf(when.condition())))) {
                    return when.result().evaluate(at);
                }
            }
            return otherwise.evaluate(at);
        }
    }

    record Coalesce(List<Expr> choices) implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            for (Expr choice : choices) {
                Object value = choice.evaluate(at);
                if (value != null) {
                    return value;
                }
            }
            return null;
        }
    }

    /** As in SQL, a cast rounds and truncates without a finding, since the contract asks for it explicitly. */
    record Cast(Expr operand, ColumnType type, boolean nullIfInvalid) implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            Object value = at.valueOf(operand);
            if (value != null && type.kind() == ColumnType.Kind.TEXT) {
                String text = Spelling.of(value);
                return type.precision() == 0 ? text : at.allowance().made(TextFunctions.left(text, type.precision()));
            }
            if (value == null || Operands.isEmpty(value)) {
                return null;
            }
            try {
                if (value instanceof String text) {
                    at.allowance().expectCharacters(2L * text.length());
                }
                Object cast = Operands.admit(
                        new Conversion(type, at.operands().notation(), Fitting.Excess.ROUND, BinaryEncoding.EITHER)
                                .apply(value instanceof String text ? Texts.trim(text) : value));
                return cast == null ? null : at.allowance().made(cast);
            } catch (InvalidValue fault) {
                if (nullIfInvalid) {
                    return null;
                }
                throw fault;
            }
        }
    }

    record Call(Function function, List<Expr> arguments) implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            long mark = at.allowance().mark();
            @Nullable Object[] values = new Object[arguments.size()];
            for (int i = 0; i < values.length; i++) {
                values[i] = arguments.get(i).evaluate(at);
            }
            Object result = function.call(values, at);
            at.allowance().release(mark);
            return result == null ? null : at.allowance().made(result);
        }
    }

    /** @param fallback for an unknown code; without one, that is an error */
    record LookedUp(Lookup lookup, Expr code, @Nullable Expr fallback) implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            Object value = at.valueOf(code);
            String text = value == null ? "" : Texts.trim(Spelling.of(value));
            return fallback == null || text.isEmpty() || lookup.has(text) ? lookup.get(text) : fallback.evaluate(at);
        }
    }

    /**
     * @param each gives the value of each node that the path selects
     * @param inside what {@code each} and the separator depend on; the row, if the separator reads the context
     * @param weight the steps for each node
     */
    record OverPath(Aggregate aggregate, Path path, Expr each, Expr separator, Anchor inside, int weight)
            implements Expr {
        @Override
        public @Nullable Object evaluate(At at) {
            List<Node> nodes = path.select(at.node(), at.scope());
            if (nodes instanceof Slice slice
                    && aggregate != Aggregate.STRING_AGG
                    && !inside.row()
                    && inside.choices().isEmpty()) {
                return at.allowance()
                        .memo()
                        .recall(this, slice.family(), () -> RunningTotals.of(this, slice, at))
                        .over(slice);
            }
            return inside.<@Nullable Object>recallOver(this, nodes, at.scope(), () -> over(nodes, at));
        }

        void add(Node node, Aggregate.Total total, At at) {
            at.allowance().spend(weight);
            Object value = new At(node, at.scope(), at.operands()).valueOf(each);
            if (value != null) {
                total.add(value);
            }
        }

        private @Nullable Object over(List<Node> nodes, At at) {
            Allowance allowance = at.allowance();
            Aggregate.Total total = aggregate.start(separator.evaluate(at), at);
            long mark = allowance.mark();
            for (int i = 0; i < nodes.size(); i++) {
                add(nodes.get(i), total, at);
                allowance.release(mark);
                allowance.borrow(total.bytes());
            }
            Object result = total.result();
            allowance.release(mark);
            return result == null ? null : allowance.made(result);
        }
    }
}
