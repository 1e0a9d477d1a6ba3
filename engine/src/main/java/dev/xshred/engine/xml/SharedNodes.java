package dev.xshred.engine.xml;

import dev.xshred.engine.cost.Memo;
import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/** A long list of nodes that many rows may be given, so that what is computed from it is worth remembering. */
public final class SharedNodes extends AbstractList<Node> implements RandomAccess, Memo.Sized {
    /** Up to this many nodes, scanning a list is as fast as a cache lookup. */
    public static final int FEW = 32;

    private final List<Node> nodes;
    private final Object identity = new Object();

    private SharedNodes(List<Node> nodes) {
        this.nodes = nodes;
    }

    /** Wraps the list without copying it. A short list is returned unwrapped. */
    public static List<Node> of(List<Node> nodes) {
        return nodes.size() <= FEW || nodes instanceof SharedNodes ? nodes : new SharedNodes(nodes);
    }

    /** Stands for a list in a key of the {@link Memo}, and is quick to compare. */
    public static Object key(List<Node> nodes) {
        return nodes instanceof SharedNodes shared ? shared.identity : nodes;
    }

    @Override
    public Node get(int index) {
        return nodes.get(index);
    }

    @Override
    public int size() {
        return nodes.size();
    }

    @Override
    public long bytes() {
        return 6L * nodes.size();
    }
}
