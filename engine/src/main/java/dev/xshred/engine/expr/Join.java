package dev.xshred.engine.expr;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.HashIndex;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Texts;
import dev.xshred.engine.value.Times;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A part of a condition that compares a key of each candidate with a value that is the same for them all. An index of
 * the keys spares each row from testing every candidate.
 */
record Join(Expr key, Expr probe) {
    private static final int[] NOTHING = {};
    private static final int[] ANYTHING = {HashIndex.ANY};
    private static final int STEPS_PER_READING = 16;

    /** The first of the joins that must be true for the condition to be. */
    static @Nullable Join of(Expr condition, IdentityHashMap<Expr, Join> joins) {
        if (condition.bare() instanceof Condition.Junction junction && !junction.decisive()) {
            return junction.parts().stream()
                    .map(part -> of(part, joins))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        return joins.get(condition.bare());
    }

    List<Node> candidates(List<Node> nodes, RowScope scope, Operands operands) {
        Allowance allowance = nodes.get(0).allowance();
        Object list = SharedNodes.key(nodes);
        if (!allowance.memo().isAskedAgain(this, list)) {
            return nodes;
        }
        Object value;
        try {
            value = probe.evaluate(new Expr.At(nodes.get(0), scope, operands));
        } catch (InvalidValue fault) {
            // Testing the candidates reports it, if they get that far.
            return nodes;
        }
        boolean asNumbers = value instanceof BigDecimal;
        int[] hashes = hashes(value, asNumbers, operands, allowance);
        if (Arrays.equals(hashes, ANYTHING)) {
            return nodes;
        }
        HashIndex index =
                allowance.memo().recall(this, List.of(list, asNumbers), () -> index(nodes, scope, operands, asNumbers));
        List<Node> found = List.of();
        for (int place : index.find(hashes)) {
            found = Node.plus(found, nodes.get(place));
        }
        return found;
    }

    private HashIndex index(List<Node> nodes, RowScope scope, Operands operands, boolean asNumbers) {
        Allowance allowance = nodes.get(0).allowance();
        HashIndex index = new HashIndex(nodes.size(), allowance);
        long mark = allowance.mark();
        for (int i = 0; i < nodes.size(); i++) {
            int[] hashes;
            try {
                hashes = hashes(
                        key.evaluate(new Expr.At(nodes.get(i), scope, operands)), asNumbers, operands, allowance);
            } catch (InvalidValue fault) {
                hashes = ANYTHING;
            }
            for (int hash : hashes) {
                index.add(hash, i);
            }
            allowance.release(mark);
        }
        return index;
    }

    /**
     * Two values that {@link Operands#compare} finds equal have one in common. A value whose comparison may fail, or
     * depends on the other's kind, gets the hash that is always tested.
     */
    private static int[] hashes(@Nullable Object value, boolean asNumbers, Operands operands, Allowance allowance) {
        allowance.spend(STEPS_PER_READING);
        allowance.spendOn(value);
        if (value == null || (asNumbers && Operands.isEmpty(value))) {
            return NOTHING;
        }
        if (asNumbers && value instanceof BigDecimal number) {
            return new int[] {hash(number, allowance)};
        }
        if (!(value instanceof String text)) {
            return ANYTHING;
        }
        if (!asNumbers && !Texts.hasDigit(text)) {
            return new int[] {text.hashCode()};
        }
        int[] hashes = {text.hashCode(), text.hashCode(), text.hashCode()};
        try {
            hashes[1] = hash(Objects.requireNonNull(operands.number(text)), allowance);
        } catch (InvalidValue fault) {
            if (asNumbers || Operands.isAmbiguous(fault)) {
                return ANYTHING;
            }
        }
        try {
            Temporal time = Objects.requireNonNull(operands.time(text));
            hashes[2] = (Times.hasDate(time) ? Times.timestamp(time) : Times.timeOfDay(time)).hashCode();
        } catch (InvalidValue fault) {
            if (!asNumbers && Operands.isAmbiguous(fault)) {
                return ANYTHING;
            }
        }
        return hashes[2] != hashes[0] ? hashes : Arrays.copyOf(hashes, hashes[1] != hashes[0] ? 2 : 1);
    }

    private static int hash(BigDecimal number, Allowance allowance) {
        allowance.spendOn(number);
        return number.stripTrailingZeros().hashCode();
    }
}
