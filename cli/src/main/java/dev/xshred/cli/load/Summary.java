package dev.xshred.cli.load;

import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Reason;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a load did. {@code --json} prints it as it is.
 *
 * @param rows those of the loaded documents
 * @param reasons the commonest first, by each rejected document's first finding
 * @param complete false if the limit left rows unloaded
 * @param mark null if none was recorded
 */
record Summary(
        long documents,
        long loaded,
        long skipped,
        long rejected,
        long rows,
        double seconds,
        List<Reason> reasons,
        boolean complete,
        Marks.@Nullable Mark mark) {

    void print(PrintWriter out) {
        out.printf(
                Locale.ROOT,
                "%,d documents in %.1f s (%,.0f a second): %,d loaded as %,d rows, %,d skipped, %,d rejected%n",
                documents,
                seconds,
                documents / Math.max(seconds, 0.001),
                loaded,
                rows,
                skipped,
                rejected);
        for (Reason reason : reasons) {
            String place = reason.table() == null
                    ? ""
                    : " in " + reason.table() + (reason.column() == null ? "" : "." + reason.column());
            out.printf(Locale.ROOT, "%,9d  %s%s%n", reason.documents(), reason.code(), place);
        }
        if (rejected > 0) {
            out.println("xshred rejects shows the rejected documents.");
        }
        if (!complete) {
            out.println("The limit left rows unloaded. Run it again for the next.");
        }
        if (mark != null) {
            out.println("The source's mark is " + (mark.version() == null ? "its start" : mark.version())
                    + ". xshred deploy --from-mark starts the sync there.");
        }
    }
}
