package dev.xshred.authoring.report;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.xshred.authoring.Counts;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws a contract's tables as a tree in SVG: parents on the left, each beside its first child. */
final class Diagram {
    private static final int CHARACTER = 8;
    private static final int PADDING = 10;
    private static final int HEIGHT = 64;
    private static final int ROW = HEIGHT + 12;
    private static final int GAP = 40;

    private final Layout layout;
    private final Map<String, Long> rows;
    private final List<Box> boxes = new ArrayList<>();

    /** Of each level of the tree. */
    private final List<Integer> widths = new ArrayList<>();

    private int lines;

    private record Box(
            List<String> texts,
            int level,
            int line,
            @Nullable Box parent) {}

    /** @param rows of each table, where known */
    Diagram(Layout layout, Map<String, Long> rows) {
        this.layout = layout;
        this.rows = rows;
        layout.tables().stream().filter(table -> table.parent() == null).forEach(table -> place(table, null));
    }

    private void place(Table table, @Nullable Box parent) {
        Box box = new Box(texts(table), parent == null ? 0 : parent.level() + 1, lines, parent);
        boxes.add(box);
        if (widths.size() == box.level()) {
            widths.add(0);
        }
        int width = 2 * PADDING
                + CHARACTER
                        * box.texts().stream().mapToInt(String::length).max().orElse(0);
        widths.set(box.level(), Math.max(widths.get(box.level()), width));
        layout.tables().stream()
                .filter(child ->
                        child.parent() != null && child.parent().table().equals(table.name()))
                .forEach(child -> place(child, box));
        lines = Math.max(lines, box.line() + 1);
    }

    private List<String> texts(Table table) {
        List<String> inherited =
                table.parent() == null ? List.of() : table.parent().columns();
        Stream<String> key = table.key().stream().map(column -> inherited.contains(column) ? "parent's" : column);
        Long count = rows.get(table.name());
        return List.of(
                table.name() + (table.isShared() ? " (shared)" : "") + (table.enclosing() == null ? "" : " (nests)"),
                "key: " + key.distinct().collect(Collectors.joining(", ")),
                Counts.count(table.columns().size(), "column")
                        + (count == null ? "" : ", " + Counts.count(count, "row")));
    }

    String svg() {
        StringBuilder svg =
                new StringBuilder("<svg role=\"img\" aria-label=\"The tables, each beside its parent\" width=\""
                        + left(widths.size()) + "\" height=\"" + lines * ROW + "\">\n");
        for (Box box : boxes) {
            int x = left(box.level());
            int y = 1 + box.line() * ROW;
            if (box.parent() != null) {
                int parentMiddle = 1 + box.parent().line() * ROW + HEIGHT / 2;
                svg.append("<path d=\"M" + (x - GAP) + " " + parentMiddle + "h" + GAP / 2 + "V" + (y + HEIGHT / 2) + "H"
                        + x + "\"/>");
            }
            svg.append("<rect rx=\"6\" x=\"" + x + "\" y=\"" + y + "\" width=\"" + widths.get(box.level())
                    + "\" height=\"" + HEIGHT + "\"/>");
            for (int i = 0; i < box.texts().size(); i++) {
                svg.append("<text x=\"" + (x + PADDING) + "\" y=\"" + (y + 19 + 17 * i)
                                + (i == 0 ? "\" class=\"name\">" : "\">"))
                        .append(escapeHtml4(box.texts().get(i)))
                        .append("</text>");
            }
            svg.append('\n');
        }
        return svg.append("</svg>").toString();
    }

    private int left(int level) {
        return 1
                + widths.subList(0, level).stream()
                        .mapToInt(width -> width + GAP)
                        .sum();
    }
}
