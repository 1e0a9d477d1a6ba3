package dev.xshred.cli.operate;

import dev.xshred.authoring.reverse.Assembler.Assembled;
import dev.xshred.authoring.reverse.Assembler.Irreversible;
import dev.xshred.authoring.reverse.Assembler.Loss;
import dev.xshred.engine.finding.Finding;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts what the exported documents do not give back. */
final class ExportReport {
    private record Cases(long count, String firstKey) {
        Cases and(Cases later) {
            return new Cases(count + later.count, firstKey);
        }

        @Override
        public String toString() {
            return Lines.documents(count) + ", such as " + firstKey;
        }
    }

    private final List<Irreversible> irreversible;
    private final Map<String, Cases> shortfalls = new LinkedHashMap<>();
    private final Map<String, Long> passedOver = new LinkedHashMap<>();
    private long exported;

    ExportReport(List<Irreversible> irreversible) {
        this.irreversible = irreversible;
    }

    void add(Assembled document) {
        exported++;
        Cases one = new Cases(1, document.key());
        for (Loss loss : document.losses()) {
            shortfalls.merge(
                    place(loss.table(), loss.column())
                            + (loss.column() == null ? " gets other rows" : " gets another value"),
                    one,
                    Cases::and);
        }
        Finding rejection = document.rejection();
        if (rejection != null) {
            String where = rejection.table() == null ? "" : " in " + place(rejection.table(), rejection.column());
            shortfalls.merge("a rejection as " + rejection.code() + where, one, Cases::and);
        }
    }

    void passOver(String why) {
        passedOver.merge(why, 1L, Long::sum);
    }

    boolean allComeBack() {
        return shortfalls.isEmpty();
    }

    void print(PrintWriter err) {
        err.println("Exported " + Lines.documents(exported) + ".");
        passedOver.forEach((why, count) -> Lines.print(err, "Left out " + Lines.documents(count) + " " + why + "."));
        if (!irreversible.isEmpty()) {
            err.println("Not written to the XML:");
            irreversible.forEach(
                    column -> Lines.print(err, "  " + place(column.table(), column.column()) + ": " + column.reason()));
        }
        if (!allComeBack()) {
            err.println("When the XML is shredded again:");
            shortfalls.forEach((what, cases) -> Lines.print(err, "  " + what + ": " + cases));
        } else if (exported > 0) {
            err.println("Shredding the XML gives the same rows again.");
        }
    }

    private static String place(String table, @Nullable String column) {
        return table + (column == null ? "" : "." + column);
    }
}
