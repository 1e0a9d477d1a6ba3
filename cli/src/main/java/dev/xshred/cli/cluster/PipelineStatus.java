package dev.xshred.cli.cluster;

import static dev.xshred.cli.TextTable.count;

import dev.xshred.cli.ExitStatus;
import dev.xshred.cli.Passwords;
import dev.xshred.cli.TextTable;
import dev.xshred.cli.connect.ConnectorStatus;
import dev.xshred.database.ledger.Reason;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What {@code xshred status} found, and its JSON.
 *
 * @param documents null if the ledger could not be read
 * @param partitions null if the brokers are not known, or could not be asked
 * @param problems why a part is missing
 */
record PipelineStatus(
        String pipeline,
        List<Part> connectors,
        @Nullable Documents documents,
        @Nullable List<Lag> partitions,
        List<String> problems) {

    /** @param task null for the connector itself */
    record Part(
            String connector,
            @Nullable Integer task,
            String state,
            @Nullable String worker,
            @Nullable String error) {

        static List<Part> of(String connector, Optional<ConnectorStatus> status) {
            if (status.isEmpty()) {
                return List.of(new Part(connector, null, "MISSING", null, "not deployed"));
            }
            List<Part> parts =
                    new ArrayList<>(List.of(of(connector, null, status.get().connector())));
            for (int task = 0; task < status.get().tasks().size(); task++) {
                parts.add(of(connector, task, status.get().tasks().get(task)));
            }
            return parts;
        }

        private static Part of(String connector, @Nullable Integer task, ConnectorStatus.Part part) {
            return new Part(
                    connector,
                    task,
                    part.state(),
                    part.worker(),
                    part.hasFailed() ? Passwords.hide(part.reason()) : null);
        }
    }

    /**
     * @param deleted at the source, or left behind by a source row whose document took another key
     * @param kept those of the deleted whose rows are still there
     * @param outdated those of the loaded whose rows are not yet what the contract gives
     */
    record Documents(long loaded, long rejected, long deleted, long kept, long outdated, List<Reason> reasons) {}

    int exitStatus() {
        if (!problems.isEmpty() || connectors.stream().anyMatch(part -> part.error() != null)) {
            return ExitStatus.COULD_NOT_RUN;
        }
        return documents != null && documents.rejected() > 0 ? ExitStatus.REJECTED_OR_DIFFERENT : ExitStatus.OK;
    }

    void print(PrintWriter out) {
        out.println("Pipeline " + pipeline);
        if (!connectors.isEmpty()) {
            var table = new TextTable("connector", "task", "state", "worker", "");
            connectors.forEach(
                    part -> table.add(part.connector(), part.task(), part.state(), part.worker(), part.error()));
            table.print(out);
        }
        if (partitions != null) {
            out.println(
                    "\nLag: " + count(partitions.stream().mapToLong(Lag::behind).sum())
                            + (partitions.isEmpty() ? " (the topic does not exist yet)" : ""));
            var table = new TextTable("partition", "stored", "end", "behind");
            partitions.forEach(lag -> table.add(lag.partition(), lag.stored(), lag.end(), lag.behind()));
            table.print(out);
        } else if (problems.isEmpty()) {
            out.println("\nLag: unknown. Give --bootstrap-server, or \"bootstrap.servers\" in the pipeline's file.");
        }
        if (documents != null) {
            print(documents, out);
        }
    }

    private static void print(Documents documents, PrintWriter out) {
        out.println("\nDocuments: " + count(documents.loaded()) + " loaded, " + count(documents.rejected())
                + " rejected, " + count(documents.deleted()) + " deleted");
        if (documents.kept() > 0) {
            out.println("  The rows of " + count(documents.kept())
                    + " of the deleted are kept; deletes=apply removes such rows.");
        }
        if (documents.outdated() > 0) {
            out.println(
                    "  " + count(documents.outdated())
                            + " of the loaded were written under another contract, or lost their rows. Run replay and, for any that remain, verify --repair.");
        }
        if (!documents.reasons().isEmpty()) {
            var table = new TextTable("rejected", "reason", "table", "column");
            documents
                    .reasons()
                    .forEach(reason -> table.add(reason.documents(), reason.code(), reason.table(), reason.column()));
            table.print(out);
        }
    }
}
