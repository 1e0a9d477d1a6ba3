package dev.xshred.engine.path;

import dev.xshred.engine.cost.Allowance;
import dev.xshred.engine.cost.HashIndex;
import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.List;
import java.util.function.IntFunction;

/** Hashes that agree with XPath's {@code =}: two values that are equal have one in common. */
final class Equality {
    private Equality() {}

    /** @param keys gives the value of the node at each place */
    static HashIndex index(List<Node> nodes, IntFunction<Object> keys, boolean asNumbers) {
        Allowance allowance = nodes.get(0).allowance();
        HashIndex index = new HashIndex(nodes.size(), allowance);
        long mark = allowance.mark();
        for (int i = 0; i < nodes.size(); i++) {
            for (int hash : hashes(keys.apply(i), asNumbers, allowance)) {
                index.add(hash, i);
            }
            allowance.release(mark);
        }
        return index;
    }

    /** One for each node of a set, or one for a text or a number. */
    static int[] hashes(Object value, boolean asNumbers, Allowance allowance) {
        if (!(value instanceof Term.NodeSet set)) {
            return new int[] {hash(value, asNumbers, allowance)};
        }
        int[] hashes = new int[set.nodes().size()];
        long mark = allowance.mark();
        for (int i = 0; i < hashes.length; i++) {
            hashes[i] = hash(set.nodes().get(i).text(), asNumbers, allowance);
            allowance.release(mark);
        }
        return hashes;
    }

    private static int hash(Object value, boolean asNumbers, Allowance allowance) {
        allowance.spendOn(value);
        // Adding 0.0 turns -0.0 into 0.0, so that both have the same hash.
        return asNumbers ? Double.hashCode(Coercions.number(value, allowance) + 0.0) : value.hashCode();
    }

    /** Stands for a value in a key of the memo. */
    static Object key(Object value) {
        if (!(value instanceof Term.NodeSet set)) {
            return value;
        }
        return set.nodes().size() == 1 ? set.nodes().get(0).text() : SharedNodes.key(set.nodes());
    }
}
