package dev.xshred.engine.path;

import dev.xshred.engine.xml.Node;
import dev.xshred.engine.xml.SharedNodes;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;

/** The first or the last nodes of a long list. A result computed once for the whole list can serve every slice. */
public final class Slice extends AbstractList<Node> implements RandomAccess {
    private final List<Node> whole;
    private final int size;
    private final boolean fromEnd;

    private Slice(List<Node> whole, int size, boolean fromEnd) {
        this.whole = whole;
        this.size = size;
        this.fromEnd = fromEnd;
    }

    static List<Node> first(List<Node> whole, int count) {
        return whole instanceof SharedNodes ? new Slice(whole, count, false) : whole.subList(0, count);
    }

    static List<Node> last(List<Node> whole, int count) {
        return whole instanceof SharedNodes
                ? new Slice(whole, count, true)
                : whole.subList(whole.size() - count, whole.size());
    }

    public List<Node> whole() {
        return whole;
    }

    /** Counts through the whole list, from the end at which every slice starts. */
    public Node fromOuterEnd(int index) {
        return whole.get(fromEnd ? whole.size() - 1 - index : index);
    }

    /** A cache key shared by all slices of the same list that start at the same end. */
    public Object family() {
        return List.of(SharedNodes.key(whole), fromEnd);
    }

    @Override
    public Node get(int index) {
        return whole.get(Objects.checkIndex(index, size) + (fromEnd ? whole.size() - size : 0));
    }

    @Override
    public int size() {
        return size;
    }
}
