package dev.xshred.cli.contract;

import dev.xshred.authoring.report.Report;
import dev.xshred.cli.terminal.Lines;
import java.util.List;
import java.util.TreeMap;
import org.apache.commons.text.CaseUtils;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A report for a program. Each section is a list of objects, whose members are named after its headings. */
final class JsonReport {
    private JsonReport() {}

    static ObjectNode of(Report report, boolean passes) {
        ObjectNode json = Lines.object()
                .put("contract", report.contract().name())
                .put("passes", passes)
                .put("documents", report.documents())
                .put("accepted", report.accepted());
        report.summary().forEach(json.putArray("summary")::add);
        new TreeMap<>(report.rows()).forEach(json.putObject("rows")::put);
        for (Report.Section section : report.sections()) {
            ArrayNode rows = json.withArrayProperty(camelCase(section.title()));
            for (List<Object> cells : section.cells()) {
                ObjectNode row = rows.addObject();
                for (int i = 0; i < cells.size(); i++) {
                    put(row, camelCase(section.headings().get(i)), cells.get(i));
                }
            }
        }
        return json;
    }

    private static void put(ObjectNode row, String name, Object cell) {
        if (cell instanceof Long count) {
            row.put(name, count);
        } else if (cell instanceof Report.Share share) {
            row.put(name, (double) share.part() / (double) share.whole());
        } else if (!cell.equals("")) {
            row.put(name, cell.toString());
        }
    }

    private static String camelCase(String words) {
        return CaseUtils.toCamelCase(words, false, ',');
    }
}
