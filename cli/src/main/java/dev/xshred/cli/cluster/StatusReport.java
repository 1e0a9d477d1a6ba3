package dev.xshred.cli.cluster;

import static dev.xshred.authoring.Counts.count;

import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.TextTable;
import dev.xshred.pipeline.deploy.Lag;
import dev.xshred.pipeline.deploy.PipelineStatus;
import dev.xshred.pipeline.deploy.PipelineStatus.DocumentCounts;
import dev.xshred.pipeline.deploy.PipelineStatus.DriftCounts;
import dev.xshred.pipeline.deploy.SourceHealth;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A pipeline's status for the terminal. */
final class StatusReport {
    private StatusReport() {}

    static void print(PipelineStatus status, PrintWriter out) {
        out.println("Pipeline " + status.pipeline());
        if (!status.connectors().isEmpty()) {
            var table = new TextTable("connector", "task", "state", "worker", "");
            status.connectors()
                    .forEach(part ->
                            table.add(part.connector(), part.task(), part.state(), part.worker(), part.error()));
            table.print(out);
        }
        if (status.source() != null) {
            print(status.source(), out);
        }
        if (status.partitions() != null) {
            out.println("\nLag: "
                    + count(status.partitions().stream().mapToLong(Lag::behind).sum())
                    + (status.partitions().isEmpty() ? " (the topic does not exist yet)" : ""));
            var table = new TextTable("partition", "stored", "end", "behind");
            status.partitions().forEach(lag -> table.add(lag.partition(), lag.stored(), lag.end(), lag.behind()));
            table.print(out);
        } else if (status.problems().isEmpty()) {
            out.println("\nLag: unknown. Give --bootstrap-server, or \"bootstrap.servers\" in the pipeline's file.");
        }
        if (status.documents() != null) {
            print(status.documents(), out);
        }
        DriftCounts drift = status.drift();
        if (drift != null && drift.unreadPaths() + drift.stoppedColumns() > 0) {
            out.println("\nDrift: " + count(drift.unreadPaths(), "unread path") + ", "
                    + count(drift.stoppedColumns(), "column") + " that stopped filling. See xshred drift.");
        }
        if (!status.owed().isEmpty()) {
            out.println("\nForeign keys that are added once the sink has caught up:");
            status.owed().forEach(key -> out.println("  " + key));
        }
    }

    private static void print(DocumentCounts documents, PrintWriter out) {
        out.println("\nDocuments: " + count(documents.loaded()) + " loaded, " + count(documents.rejected())
                + " rejected, " + count(documents.deleted()) + " deleted");
        if (documents.kept() > 0) {
            out.println("  The rows of " + count(documents.kept())
                    + " of the deleted are kept; deletes=apply removes such rows.");
        }
        if (documents.withFindings() > 0) {
            out.println("  " + Lines.withFindings(documents.withFindings()));
        }
        if (documents.outdated() > 0) {
            out.println(
                    "  " + count(documents.outdated())
                            + " of the loaded were written under another contract, or lost their rows. xshred migrate --apply backfills them; after a rollback, put the former contract back instead.");
        }
        Lines.printReasons(out, documents.reasons());
    }

    private static void print(SourceHealth source, PrintWriter out) {
        List<String> parts = new ArrayList<>();
        if (source.lastRead() != null) {
            parts.add("last read a row at " + Lines.time(source.lastRead()) + ", "
                    + count(Math.max(
                            0,
                            Duration.between(source.lastRead(), Instant.now()).toSeconds())) + " s ago");
        }
        if (source.behind() != null) {
            parts.add(count(source.behind(), "row") + (source.behindIsMore() ? " or more" : "") + " behind");
        }
        if (!parts.isEmpty()) {
            out.println("\nSource: " + String.join("; ", parts));
        }
        if (source.waitingFor() != null) {
            Lines.print(out, "  It waits for " + source.waitingFor() + " to end.");
        }
    }
}
