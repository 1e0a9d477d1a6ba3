package dev.xshred.cli.terminal;

import dev.xshred.authoring.Counts;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows printed under headings, in columns as wide as their content. Counts are grouped and set to the right. */
public final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;
    private final boolean[] counts;

    public TextTable(String... headings) {
        widths = new int[headings.length];
        counts = new boolean[headings.length];
        add((Object[]) headings);
    }

    public void add(@Nullable Object... cells) {
        List<String> row = new ArrayList<>();
        for (int i = 0; i < cells.length; i++) {
            Object cell = cells[i];
            counts[i] |= cell instanceof Long;
            // A value may hold line breaks, or a terminal's control characters.
            String text = cell instanceof Long number
                    ? Counts.count(number)
                    : cell == null ? "" : cell.toString().replaceAll("\\p{Cc}+", " ");
            widths[i] = Math.max(widths[i], text.length());
            row.add(text);
        }
        rows.add(row);
    }

    public void print(PrintWriter out) {
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                String padding = " ".repeat(widths[i] - row.get(i).length());
                line.append("  ").append(counts[i] ? padding + row.get(i) : row.get(i) + padding);
            }
            out.println(line.toString().stripTrailing());
        }
    }
}
