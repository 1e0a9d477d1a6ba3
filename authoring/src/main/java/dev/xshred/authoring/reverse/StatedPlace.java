package dev.xshred.authoring.reverse;

import dev.xshred.engine.rows.Row;
import dev.xshred.engine.xml.IgnoredPaths;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds or creates the parent of a row's element, from the path and positions that the row stores. */
record StatedPlace(Builder builder, List<ColumnWriter> columns, Row row) {
    /** @param path the names from the root down to the holder */
    @Nullable
    DraftNode holder(RowNode parent, String path) {
        List<String> names = IgnoredPaths.steps(path);
        int depth = 0;
        for (DraftNode above = parent.node(); above.parent != null; above = above.parent) {
            depth++;
        }
        List<String> below = names.subList(Math.min(depth, names.size()), names.size());
        Match found = best(new Match(parent.node(), 0, 0), below);
        DraftNode holder = found.node();
        for (String name : below.subList(found.steps(), below.size())) {
            holder = holder == null
                    ? null
                    : builder.add(
                            parent.at(holder), new Route.Move(Route.Direction.ELEMENT, name, null, false, List.of()));
        }
        return holder;
    }

    /** @param confirmed how many of the elements on the way have a position that the row states */
    private record Match(DraftNode node, int steps, int confirmed) {}

    private Match best(Match from, List<String> names) {
        if (from.steps() == names.size()) {
            return from;
        }
        String name = names.get(from.steps());
        List<Integer> stated = columns.stream()
                .filter(column -> column.holderNames().contains(name))
                .map(column -> column.valueIn(row))
                .filter(Number.class::isInstance)
                .map(value -> ((Number) value).intValue())
                .toList();
        return from.node().elements(name).stream()
                .filter(child -> stated.isEmpty() || child.position < 0 || stated.contains(child.position))
                .map(child -> best(
                        new Match(
                                child, from.steps() + 1, from.confirmed() + (stated.contains(child.position) ? 1 : 0)),
                        names))
                .max(Comparator.comparingInt(Match::confirmed).thenComparingInt(Match::steps))
                .orElse(from);
    }
}
