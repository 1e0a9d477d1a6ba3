package dev.xshred.engine.expr;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.HashIndex;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Times;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A part of a condition that compares a key of each candidate with a value that is the same for them all. An index of
 * the keys spares each row from testing every candidate.
 */
final class Join {
    private static final int[] NOTHING = {};
    private static final int[] ANYTHING = {HashIndex.ANY};
    private static final int STEPS_PER_READING = 16;

    /** How the keys must be read to be compared with a value. Each way has an index of its own. */
    private enum Reading {
        /** For a text that is neither a number nor a time. */
        TEXT,
        NUMBER,
        EVERY
    }

    private final Expr key;
    private final Expr probe;

    /** The cache key of each reading's index. */
    private final Map<Reading, Object> indexes = new EnumMap<>(Reading.class);

    Join(Expr key, Expr probe) {
        this.key = key;
        this.probe = probe;
        Stream.of(Reading.values()).forEach(reading -> indexes.put(reading, new Object()));
    }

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
        Object value;
        try {
            value = probe.evaluate(new Expr.At(nodes.get(0), scope, operands));
        } catch (InvalidValue fault) {
            // Skip the index. Evaluating the condition on each candidate reports the error, if it reaches this
            // comparison.
            return nodes;
        }
        int[] hashes = hashes(value, value instanceof BigDecimal ? Reading.NUMBER : Reading.EVERY, operands, allowance);
        if (Arrays.equals(hashes, ANYTHING)) {
            return nodes;
        }
        Reading reading =
                value instanceof BigDecimal ? Reading.NUMBER : hashes.length > 1 ? Reading.EVERY : Reading.TEXT;
        HashIndex index = allowance
                .memo()
                .index(
                        Objects.requireNonNull(indexes.get(reading)),
                        SharedNodes.key(nodes),
                        () -> index(nodes, scope, operands, reading));
        if (index == null) {
            return nodes;
        }
        List<Node> found = List.of();
        for (int place : index.find(hashes)) {
            found = Node.plus(found, nodes.get(place));
        }
        return found;
    }

    private HashIndex index(List<Node> nodes, RowScope scope, Operands operands, Reading reading) {
        Allowance allowance = nodes.get(0).allowance();
        HashIndex index = new HashIndex(nodes.size(), allowance);
        long mark = allowance.mark();
        for (int i = 0; i < nodes.size(); i++) {
            int[] hashes;
            try {
                hashes = hashes(key.evaluate(new Expr.At(nodes.get(i), scope, operands)), reading, operands, allowance);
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
     * Returns hashes such that two values that {@link Operands#compare} finds equal share at least one. A value whose
     * comparison may fail, or depends on the other's kind, gets the hash that is always tested.
     */
    private static int[] hashes(@Nullable Object value, Reading reading, Operands operands, Allowance allowance) {
        boolean asNumbers = reading == Reading.NUMBER;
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
        int[] hashes = {text.hashCode()};
        if (reading == Reading.TEXT || (!asNumbers && !operands.notation().mayBeNumberOrTime(text))) {
            return hashes;
        }
        try {
            hashes = plus(hashes, hash(Objects.requireNonNull(operands.number(text)), allowance));
        } catch (InvalidValue fault) {
            if (asNumbers || Operands.isAmbiguous(fault)) {
                return ANYTHING;
            }
        }
        try {
            Temporal time = Objects.requireNonNull(operands.time(text));
            return plus(hashes, (Times.hasDate(time) ? Times.timestamp(time) : Times.timeOfDay(time)).hashCode());
        } catch (InvalidValue fault) {
            return !asNumbers && Operands.isAmbiguous(fault) ? ANYTHING : hashes;
        }
    }

    private static int[] plus(int[] hashes, int hash) {
        int[] more = Arrays.copyOf(hashes, hashes.length + 1);
        more[hashes.length] = hash;
        return more;
    }

    private static int hash(BigDecimal number, Allowance allowance) {
        allowance.spendOn(number);
        return number.stripTrailingZeros().hashCode();
    }
}
