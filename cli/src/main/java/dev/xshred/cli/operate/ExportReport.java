package dev.xshred.cli.operate;

import dev.xshred.cli.terminal.Lines;
import dev.xshred.pipeline.export.ExportTally;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** Prints what an export left out, and which values do not survive the round trip. */
final class ExportReport {
    private ExportReport() {}

    static void print(ExportTally tally, PrintWriter err) {
        err.println("Exported " + Lines.documents(tally.exported()) + ".");
        tally.omissions()
                .forEach((why, count) ->
                        Lines.print(err, "Left out " + Lines.documents(count) + " " + describe(why) + "."));
        if (!tally.irreversible().isEmpty()) {
            err.println("Not written to the XML:");
            tally.irreversible()
                    .forEach(column ->
                            Lines.print(err, "  " + place(column.table(), column.column()) + ": " + column.reason()));
        }
        if (!tally.allComeBack()) {
            err.println("When the XML is shredded again:");
            tally.shortfalls()
                    .forEach((what, cases) -> Lines.print(
                            err,
                            "  " + describe(what) + ": " + Lines.documents(cases.count()) + ", such as "
                                    + cases.firstKey()));
        } else if (tally.exported() > 0) {
            err.println("Shredding the XML gives the same rows again.");
        }
    }

    private static String describe(ExportTally.Omission why) {
        return why.pipeline() == null
                ? "deleted at the source (--deleted includes them)"
                : "of the pipeline " + why.pipeline();
    }

    private static String describe(ExportTally.Shortfall what) {
        String place = what.table() == null ? "" : place(what.table(), what.column());
        if (what.rejection() != null) {
            return "a rejection as " + what.rejection() + (place.isEmpty() ? "" : " in " + place);
        }
        return place + (what.column() == null ? " gets other rows" : " gets another value");
    }

    private static String place(String table, @Nullable String column) {
        return table + (column == null ? "" : "." + column);
    }
}
