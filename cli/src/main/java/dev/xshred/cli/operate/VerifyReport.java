package dev.xshred.cli.operate;

import static dev.xshred.authoring.Counts.count;

import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.ProgressLine;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.fit.RowDifference;
import dev.xshred.engine.value.Spelling;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.verify.Difference;
import dev.xshred.pipeline.verify.Tally;
import dev.xshred.pipeline.verify.Verdict;
import dev.xshred.pipeline.verify.Verifier;
import dev.xshred.pipeline.verify.VerifyListener;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Prints differences as they are found, and the counts at the end. */
final class VerifyReport implements VerifyListener, AutoCloseable {
    record Display(boolean json, boolean values, TargetSettings.Deletes deletes, String rootTable) {}

    private final PrintWriter out;
    private final Display display;
    private final Verifier.Options options;
    private final ProgressLine progress;
    private final AtomicLong compared = new AtomicLong();
    private boolean toldOfWaiting;

    VerifyReport(Terminal terminal, Display display, Verifier.Options options) {
        this.out = terminal.out();
        this.display = display;
        this.options = options;
        this.progress = new ProgressLine(terminal, false);
    }

    @Override
    public void started(Inputs inputs) {
        progress.follow(inputs, compared::get);
    }

    @Override
    public void compared(long documents) {
        compared.set(documents);
    }

    @Override
    public void waiting(long documents) {
        if (!toldOfWaiting) {
            toldOfWaiting = true;
            progress.close();
            progress.note("Waiting up to " + options.lag().toSeconds() + " s for the pipeline to settle "
                    + Lines.documents(documents) + ".");
        }
    }

    @Override
    public void found(Difference difference) {
        progress.erase();
        if (display.json()) {
            out.println(asJson(difference));
            return;
        }
        Lines.print(out, difference.verdict() + " " + difference.key() + ": " + difference.reason());
        for (RowDifference row : difference.rows()) {
            boolean withValues = display.values() && row.column() != null;
            Lines.print(
                    out,
                    "  " + row
                            + (withValues
                                    ? ": " + quoted(row.stored()) + " in the table, " + quoted(row.expected())
                                            + " in the source"
                                    : ""));
        }
        if (difference.moreRows() > 0) {
            out.println("  and " + count(difference.moreRows()) + " more");
        }
        Difference.Repair repair = difference.repair();
        if (repair != null) {
            Lines.print(
                    out,
                    switch (repair.result()) {
                        case MENDED ->
                            difference.verdict() == Verdict.EXTRA && display.deletes() == TargetSettings.Deletes.KEEP
                                    ? "  recorded as deleted"
                                    : "  repaired";
                        case REJECTED -> "  recorded as rejected: " + repair.reason();
                        case FAILED -> "  not repaired: " + repair.reason();
                    });
        }
    }

    @Override
    public void finished(Tally tally) {
        progress.close();
        if (display.json()) {
            out.println(asJson(tally));
            return;
        }
        out.println("Compared " + Lines.documents(tally.read()) + ": "
                + (tally.differences() == 0
                        ? "no difference."
                        : count(tally.of(Verdict.MISSING)) + " missing, " + count(tally.of(Verdict.EXTRA)) + " extra, "
                                + count(tally.of(Verdict.DIFFERING)) + " differing."));
        if (options.repair() && tally.differences() > 0) {
            out.println("Repaired " + count(tally.of(Difference.Result.MENDED)) + " of " + count(tally.differences())
                    + ".");
        }
        note(
                "Rejected",
                tally.of(Verdict.REJECTED) + tally.of(Difference.Result.REJECTED),
                "xshred rejects lists them");
        note(
                "Deleted or rekeyed at the source, and still in the tables",
                tally.kept(),
                "deletes=apply removes such rows");
        if (tally.withFindings() > 0) {
            out.println(Lines.withFindings(tally.withFindings()));
        }
        note("Kept as they were found", tally.of(Verdict.EXISTING), "--existing-rows replace compares them");
        note("Past a limit of this run", tally.of(Verdict.UNCHECKED), "raise it with a --max option");
        note("Still changing", tally.of(Verdict.CHANGING), "verify again when they are quiet");
        note(
                "Right, but not in the ledger under this contract",
                tally.of(Verdict.UNBOOKED),
                options.repair() ? "now they are" : "--repair records them");
        note(
                "In " + display.rootTable() + ", but in neither the source nor the ledger",
                tally.strays().count(),
                "left alone: " + String.join(", ", tally.strays().first())
                        + (tally.strays().count() > tally.strays().first().size() ? " and more" : ""));
    }

    private void note(String what, long documents, String remark) {
        if (documents > 0) {
            Lines.print(out, what + ": " + count(documents) + " (" + remark + ").");
        }
    }

    private ObjectNode asJson(Difference difference) {
        ObjectNode json = Lines.object()
                .put("key", difference.key())
                .put("verdict", difference.verdict().toString())
                .put("reason", difference.reason());
        ArrayNode rows = json.putArray("rows");
        for (RowDifference row : difference.rows()) {
            ObjectNode one = rows.addObject()
                    .put("verdict", row.kind().toString())
                    .put("table", row.table())
                    .put("key", row.rowKey())
                    .put("column", row.column());
            if (display.values() && row.column() != null) {
                one.put("source", spelled(row.expected())).put("stored", spelled(row.stored()));
            }
        }
        json.put("moreRows", difference.moreRows());
        Difference.Repair repair = difference.repair();
        if (repair != null) {
            json.put("repair", repair.result().name().toLowerCase(Locale.ROOT)).put("repairReason", repair.reason());
        }
        return json;
    }

    private static ObjectNode asJson(Tally tally) {
        ObjectNode json = Lines.object().put("compared", tally.read());
        for (Verdict verdict : Verdict.values()) {
            if (verdict != Verdict.GONE) {
                json.put(verdict.toString(), tally.of(verdict));
            }
        }
        return json.put("repaired", tally.of(Difference.Result.MENDED))
                .put("kept", tally.kept())
                .put("withFindings", tally.withFindings())
                .put("strays", tally.strays().count());
    }

    private static @Nullable String spelled(@Nullable Object value) {
        return value == null ? null : Spelling.of(value);
    }

    private static String quoted(@Nullable Object value) {
        return value == null ? "null" : "'" + Spelling.of(value) + "'";
    }

    @Override
    public void close() {
        progress.close();
    }
}
