package dev.xshred.bench;

import dev.xshred.engine.Contracts;
import java.util.List;

/** Whether the time for one unit of work holds when there is ten times more of it. It needs documents of its own. */
final class Scaling {
    private static final String CONTRACT = """
            {"xshred": 1, "root": "/bill", "tables": {
              "bill": {"key": "no", "columns": {"no": {"from": "@no", "type": "int"}}},
              "line": {"parent": "bill", "rows": "line", "key": ["no", "line_no"], "columns": {
                "line_no": {"from": "position()", "type": "int"},
                "currency": {"from": "../currency", "type": "text(3)"},
                "sku": {"from": "@sku", "type": "text(20)"},
                "net": {"expr": "{@count} * {.}", "type": "decimal(12,2)"}}}}}""";

    private Scaling() {}

    static void measure(Rig rig, int repeats, Comparisons report) throws Exception {
        try (Sink sink = new Sink(rig, Contracts.load(CONTRACT), 1)) {
            List<Series> times = Series.inTurns(
                    repeats,
                    List.of(
                            () -> sink.loadNew(bills(20_000, 3, 0)) * 1e6 / 20_000,
                            () -> sink.loadNew(bills(200_000, 3, 0)) * 1e6 / 200_000,
                            () -> sink.loadNew(bills(2_000, 3, 200)) * 1e6 / 400_000,
                            () -> sink.loadNew(bills(200, 3, 2_000)) * 1e6 / 400_000,
                            () -> sink.loadNew(bills(100, 4_000, 0)) * 1e6 / 400_000,
                            () -> sink.loadNew(bills(10, 40_000, 0)) * 1e6 / 400_000));
            report.add(line("200,000 documents", "20,000", "µs/document", times.subList(0, 2)));
            report.add(line("Documents of 2 MB", "200 KB", "µs/KB", times.subList(2, 4)));
            report.add(line("40,000 child rows a document", "4,000", "µs/row", times.subList(4, 6)));
        }
    }

    private static Comparison line(String large, String small, String unit, List<Series> times) {
        return new Comparison(large, "our own time with " + small, unit, times.get(1), times.get(0));
    }

    private static Documents bills(int count, int lines, int unreadKilobytes) {
        StringBuilder body = new StringBuilder("<currency>EUR</currency>");
        for (int i = 0; i < lines; i++) {
            body.append("<line sku=\"S-" + i + "\" count=\"" + (1 + i % 9) + "\">" + i % 1_000 + ".25</line>");
        }
        int unreadEnd = body.append("<audit>").length() + 1_000 * unreadKilobytes;
        for (int i = 0; body.length() < unreadEnd; i++) {
            body.append("<event no=\"" + i + "\" code=\"" + Integer.toHexString(i * 0x9E3779B1) + "\">seen</event>\n");
        }
        String rest = body.append("</audit></bill>").toString();
        return Documents.made(count, number -> "<bill no=\"" + number + "\">" + rest);
    }
}
