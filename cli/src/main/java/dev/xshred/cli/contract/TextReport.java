package dev.xshred.cli.contract;

import dev.xshred.authoring.report.Report;
import dev.xshred.cli.terminal.TextTable;
import java.io.PrintWriter;
import java.util.List;

/** A report for the terminal. It ends with what matters most, since that is what stays on the screen. */
final class TextReport {
    private TextReport() {}

    static void print(Report report, PrintWriter out) {
        for (int i = report.sections().size() - 1; i >= 0; i--) {
            Report.Section section = report.sections().get(i);
            out.println(section.title());
            out.println(section.note());
            if (section.style() == Report.Style.TABLE) {
                TextTable table = new TextTable(section.headings().toArray(String[]::new));
                section.cells().forEach(row -> table.add(row.toArray()));
                table.print(out);
            } else {
                section.cells().forEach(row -> entry(section.headings(), row, out));
            }
            out.println();
        }
        report.summary().forEach(out::println);
    }

    private static void entry(List<String> headings, List<Object> row, PrintWriter out) {
        out.println();
        TextTable table = new TextTable("", "");
        out.print("  " + row.get(0));
        for (int i = 1; i < row.size(); i++) {
            if (!row.get(i).equals("")) {
                table.add("  " + headings.get(i), row.get(i));
            }
        }
        // Its blank headings end the title's line.
        table.print(out);
    }
}
