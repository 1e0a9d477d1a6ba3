package dev.xshred.authoring.report;

import static org.apache.commons.text.StringEscapeUtils.escapeHtml4;

import dev.xshred.authoring.Counts;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;

/** A report as one page that loads nothing and runs nothing. */
public final class HtmlReport {
    private static final String PAGE = """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>%1$s: xshred check</title>
            <style>
            %2$s</style>
            </head>
            <body>
            <h1>%1$s</h1>
            <ul class="summary">%3$s</ul>
            <nav><a href="#tables">Tables</a>%4$s</nav>
            <h2 id="tables">Tables</h2>
            <div class="scroll diagram">%5$s</div>
            %6$s</body>
            </html>
            """;

    private HtmlReport() {}

    public static String of(Report report) throws IOException {
        StringBuilder links = new StringBuilder();
        StringBuilder sections = new StringBuilder();
        for (Report.Section section : report.sections()) {
            String id = section.title().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
            links.append("<a href=\"#" + id + "\">" + escapeHtml4(section.title()) + "</a>");
            sections.append("<h2 id=\"" + id + "\">" + escapeHtml4(section.title()) + "</h2>\n"
                            + tag("p", section.note()) + "\n")
                    .append(section.style() == Report.Style.TABLE ? table(section) : entries(section));
        }
        try (InputStream style = Objects.requireNonNull(HtmlReport.class.getResourceAsStream("report.css"))) {
            return PAGE.formatted(
                    escapeHtml4(report.contract().name()),
                    new String(style.readAllBytes(), StandardCharsets.UTF_8),
                    report.summary().stream().map(line -> tag("li", line)).collect(Collectors.joining()),
                    links,
                    new Diagram(report.contract().layout(), report.rows()).svg(),
                    sections);
        }
    }

    private static String table(Report.Section section) {
        StringBuilder html = new StringBuilder("<div class=\"scroll\"><table>\n<tr>");
        for (int i = 0; i < section.headings().size(); i++) {
            html.append(section.cells().get(0).get(i) instanceof Long ? "<th class=\"count\">" : "<th>")
                    .append(escapeHtml4(section.headings().get(i)))
                    .append("</th>");
        }
        for (List<Object> row : section.cells()) {
            html.append("</tr>\n<tr>");
            row.forEach(cell -> html.append(cell(cell)));
        }
        return html.append("</tr>\n</table></div>\n").toString();
    }

    private static String cell(Object cell) {
        if (cell instanceof Long count) {
            return "<td class=\"count\">" + Counts.count(count) + "</td>";
        }
        if (cell instanceof Report.Share share) {
            return "<td class=\"share\"><progress value=\"" + share.part() + "\" max=\"" + share.whole()
                    + "\"></progress> " + escapeHtml4(share.toString()) + "</td>";
        }
        return "<td>" + escapeHtml4(cell.toString()).replace("/", "<wbr>/") + "</td>";
    }

    private static String entries(Report.Section section) {
        StringBuilder html = new StringBuilder();
        for (List<Object> row : section.cells()) {
            html.append("<article>").append(tag("h3", row.get(0).toString())).append("<dl>");
            for (int i = 1; i < row.size(); i++) {
                if (!row.get(i).equals("")) {
                    html.append(tag("dt", section.headings().get(i)))
                            .append(tag("dd", row.get(i).toString()));
                }
            }
            html.append("</dl></article>\n");
        }
        return html.toString();
    }

    private static String tag(String name, String text) {
        return "<" + name + ">" + escapeHtml4(text) + "</" + name + ">";
    }
}
