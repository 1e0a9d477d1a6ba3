package dev.xshred.authoring.reverse;

import org.jspecify.annotations.Nullable;

/** The node of a row, and those of the rows above it. */
record RowNode(DraftNode node, String table, @Nullable RowNode outer) {
    RowNode at(DraftNode other) {
        return new RowNode(other, table, outer);
    }

    DraftNode startOf(Route route) {
        if (route.fromTop()) {
            return node.top();
        }
        return route.table() == null || route.table().equals(table) || outer == null ? node : outer.startOf(route);
    }
}
