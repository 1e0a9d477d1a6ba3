package dev.xshred.authoring.reverse;

import dev.xshred.authoring.reverse.Route.Direction;
import dev.xshred.authoring.reverse.Route.Move;
import dev.xshred.engine.rows.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds or makes the node of each row that one template gives under one parent, in the rows' order. */
final class Placement {
    private final Builder builder;
    private final RowNode parent;
    private final String table;
    private final List<ColumnWriter> columns;
    private final List<ColumnWriter> upward;
    private final @Nullable ColumnWriter place;

    /**
     * Nodes of another table's rows that this table's path also matches. They must be reused, or shredding would give
     * extra rows.
     */
    private final Deque<DraftNode> shared;

    /** Existing nodes that can be the parents of this table's elements. */
    private final Deque<DraftNode> holders;

    private @Nullable Row previousRow;
    private @Nullable DraftNode previous;

    Placement(Builder builder, RowNode parent, String table, List<Route> routes, List<ColumnWriter> columns) {
        this.builder = builder;
        this.parent = parent;
        this.table = table;
        this.columns = columns;
        this.upward = columns.stream().filter(column -> column.levelsUp() > 0).toList();
        this.place = columns.stream().filter(ColumnWriter::isPlace).findFirst().orElse(null);
        this.shared = new ArrayDeque<>();
        this.holders = new ArrayDeque<>();
        for (Route route : routes) {
            if (!route.moves().isEmpty()) {
                shared.addAll(sharedOn(route));
                holders.addAll(builder.find(parent, route.shortened(1)));
            }
        }
    }

    private List<DraftNode> sharedOn(Route route) {
        List<DraftNode> matching = new ArrayList<>(builder.find(parent, route));
        if (matching.isEmpty() && !route.last().predicates().isEmpty()) {
            matching.addAll(builder.pickableRows(parent, route));
        }
        matching.removeIf(node -> node.rowOf.contains(table));
        return matching;
    }

    /** Null if no document can have one. */
    @Nullable
    DraftNode place(Row row, Route route) {
        if (place != null
                && place.valueIn(row) instanceof String path
                && !route.moves().isEmpty()) {
            return at(path, row, route);
        }
        DraftNode node = route.moves().isEmpty() || route.last().direction() == Direction.UP
                ? builder.make(parent, route)
                : take(
                                shared,
                                other -> columns.stream()
                                        .allMatch(column -> column.agrees(row, parent.at(other), 0, false)))
                        .orElseGet(() -> add(row, route));
        previousRow = row;
        previous = node;
        return node;
    }

    /**
     * Places a row under the path that it stores. Rows are numbered across all paths, which also orders their
     * ancestors.
     */
    private @Nullable DraftNode at(String path, Row row, Route route) {
        DraftNode holder = new StatedPlace(builder, columns, row).holder(parent, path);
        DraftNode node = holder == null ? null : builder.add(parent.at(holder), route.last());
        if (previous != null && node != null) {
            previous.noteBefore(node);
        }
        previous = node;
        return node;
    }

    private @Nullable DraftNode add(Row row, Route route) {
        DraftNode holder = route.last().anyDepth() ? enclosing(row, route) : holder(row, route);
        return holder == null ? null : builder.add(parent.at(holder), route.last());
    }

    /** Under {@code //}, a column such as {@code ../id} tells which of the rows that are still open encloses this one. */
    private @Nullable DraftNode enclosing(Row row, Route route) {
        for (DraftNode open = previous;
                !upward.isEmpty() && open != null && open.rowOf.contains(table);
                open = open.parent) {
            if (fits(row, open, true)) {
                return open;
            }
        }
        return builder.make(parent, route.shortened(1));
    }

    /** Rows share the elements above them for as long as the columns that read those stay the same. */
    private @Nullable DraftNode holder(Row row, Route route) {
        Row before = previousRow;
        int changed = upward.stream()
                .filter(column -> before != null && !Objects.deepEquals(column.valueIn(row), column.valueIn(before)))
                .mapToInt(ColumnWriter::levelsUp)
                .max()
                .orElse(0);
        if (previous != null && changed == 0) {
            return previous.parent;
        }
        Optional<DraftNode> existing = take(holders, other -> fits(row, other, false));
        if (existing.isPresent()) {
            return existing.get();
        }
        int fresh = Math.min(previous == null ? 1 : changed, route.moves().size() - 1);
        DraftNode holder =
                previous == null ? builder.make(parent, route.shortened(fresh + 1)) : above(previous, fresh + 1);
        for (Move move : route.moves()
                .subList(route.moves().size() - 1 - fresh, route.moves().size() - 1)) {
            DraftNode made = holder == null ? null : builder.addAndSatisfy(parent.at(holder), move);
            holder = made != null ? made : builder.make(parent, route.shortened(1));
        }
        return holder;
    }

    private boolean fits(Row row, DraftNode holder, boolean complete) {
        return upward.stream().allMatch(column -> column.agrees(row, parent.at(holder), 1, complete));
    }

    private static @Nullable DraftNode above(@Nullable DraftNode node, int levels) {
        return node == null || levels == 0 ? node : above(node.parent, levels - 1);
    }

    private static Optional<DraftNode> take(Deque<DraftNode> nodes, Predicate<DraftNode> fits) {
        for (Iterator<DraftNode> each = nodes.iterator(); each.hasNext(); ) {
            DraftNode node = each.next();
            if (fits.test(node)) {
                each.remove();
                return Optional.of(node);
            }
        }
        return Optional.empty();
    }
}
