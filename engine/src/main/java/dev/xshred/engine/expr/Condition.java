package dev.xshred.engine.expr;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.path.Path;
import dev.xshred.engine.value.Spelling;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A part of an expression that is true, false or unknown. */
sealed interface Condition extends Expr {
    @Override
    @Nullable
    Boolean evaluate(At at);

    /** @param accepts tests the sign of left against right */
    record Comparison(IntPredicate accepts, Expr left, Expr right) implements Condition {
        @Override
        public @Nullable Boolean evaluate(At at) {
            Integer order = at.compare(left.evaluate(at), right.evaluate(at));
            return order == null ? null : accepts.test(order);
        }
    }

    /** @param decisive the value of one part that settles the whole: true for OR, false for AND */
    record Junction(boolean decisive, List<Expr> parts) implements Condition {
        @Override
        public @Nullable Boolean evaluate(At at) {
            boolean unknown = false;
            for (int i = 0; i < parts.size(); i++) {
                Boolean truth = Operands.truth(at.valueOf(parts.get(i)));
                if (truth == null) {
                    unknown = true;
                } else if (truth == decisive) {
                    return decisive;
                }
            }
            return unknown ? null : !decisive;
        }
    }

    record Not(Expr operand) implements Condition {
        @Override
        public @Nullable Boolean evaluate(At at) {
            Boolean truth = Operands.truth(at.valueOf(operand));
            return truth == null ? null : !truth;
        }
    }

    record IsNull(Expr operand) implements Condition {
        @Override
        public Boolean evaluate(At at) {
            return operand.evaluate(at) == null;
        }
    }

    record IsEmpty(Expr operand) implements Condition {
        @Override
        public Boolean evaluate(At at) {
            return Operands.isEmpty(at.valueOf(operand));
        }
    }

    record Exists(Path path) implements Condition {
        @Override
        public Boolean evaluate(At at) {
            return !path.select(at.node(), at.scope()).isEmpty();
        }
    }

    record In(Expr operand, List<Expr> candidates) implements Condition {
        @Override
        public @Nullable Boolean evaluate(At at) {
            Object value = operand.evaluate(at);
            boolean unknown = false;
            for (int i = 0; i < candidates.size(); i++) {
                Integer order = at.compare(value, candidates.get(i).evaluate(at));
                if (order != null && order == 0) {
                    return true;
                }
                unknown |= order == null;
            }
            return unknown ? null : false;
        }
    }

    record Between(Expr operand, Expr least, Expr greatest) implements Condition {
        @Override
        public @Nullable Boolean evaluate(At at) {
            Object value = operand.evaluate(at);
            Integer low = at.compare(value, least.evaluate(at));
            Integer high = at.compare(value, greatest.evaluate(at));
            if ((low != null && low < 0) || (high != null && high > 0)) {
                return false;
            }
            return (low == null || high == null) ? null : true;
        }
    }

    /** @param fixed the pattern, compiled, if the contract gives it */
    record Like(
            Expr operand,
            Expr pattern,
            LikePattern.Options options,
            @Nullable LikePattern fixed) implements Condition {
        Like(Expr operand, Expr pattern, LikePattern.Options options) {
            this(
                    operand,
                    pattern,
                    options,
                    pattern instanceof Literal literal && literal.value() instanceof String text
                            ? new LikePattern(text, options)
                            : null);
        }

        @Override
        public @Nullable Boolean evaluate(At at) {
            Object text = operand.evaluate(at);
            Object shape = pattern.evaluate(at);
            if (text == null || shape == null) {
                return null;
            }
            return (fixed != null ? fixed : compiled(Spelling.of(shape), at.allowance()))
                    .matches(Spelling.of(text), at.allowance());
        }

        private LikePattern compiled(String shape, Allowance allowance) {
            return allowance.memo().recall(this, shape, () -> {
                allowance.spend(shape.length());
                allowance.borrow(LikePattern.bytes(shape.length()));
                return new LikePattern(shape, options);
            });
        }
    }
}
