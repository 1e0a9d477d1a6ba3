package dev.xshred.authoring.reverse;

import dev.xshred.engine.path.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One alternative of a path, as moves that can be made in a document that does not exist yet.
 *
 * @param table for a path through a named choice, the table from whose row it starts
 */
record Route(boolean fromTop, @Nullable String table, List<Move> moves) {
    static final Route HERE = new Route(false, null, List.of());
    static final Route TOP = new Route(true, null, List.of());

    enum Direction {
        ELEMENT,
        ATTRIBUTE,
        UP
    }

    /**
     * @param name null for any
     * @param namespaces null for any
     * @param anyDepth whether {@code //} comes before it
     */
    record Move(
            Direction direction,
            @Nullable String name,
            @Nullable Set<String> namespaces,
            boolean anyDepth,
            List<Term> predicates) {

        /** Whether it takes the children or attributes of its name, and tests nothing else. */
        boolean isPlain() {
            return direction != Direction.UP && namespaces == null && !anyDepth && predicates.isEmpty();
        }

        Move with(List<Term> others) {
            return new Move(direction, name, namespaces, anyDepth, others);
        }
    }

    Route then(Move move) {
        List<Move> longer = new ArrayList<>(moves);
        longer.add(move);
        return with(longer);
    }

    Route with(List<Move> others) {
        return new Route(fromTop, table, others);
    }

    /** Adds predicates to the move that ends so many levels above its end, if it has one. */
    Route where(int levelsUp, List<Term> predicates) {
        int index = moves.size() - 1 - levelsUp;
        if (index < 0 || predicates.isEmpty()) {
            return this;
        }
        List<Move> changed = new ArrayList<>(moves);
        Move move = moves.get(index);
        changed.set(
                index,
                move.with(Stream.concat(move.predicates().stream(), predicates.stream())
                        .toList()));
        return with(changed);
    }

    Move last() {
        return moves.get(moves.size() - 1);
    }

    /** Without so many of its last moves. */
    Route shortened(int by) {
        return by == 0 ? this : with(moves.subList(0, moves.size() - by));
    }

    boolean isRelative() {
        return !fromTop && table == null;
    }

    /** How many times it starts with {@code ..}. */
    int levelsUp() {
        int levels = 0;
        while (isRelative() && levels < moves.size() && moves.get(levels).direction() == Direction.UP) {
            levels++;
        }
        return levels;
    }
}
