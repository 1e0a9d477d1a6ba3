package dev.xshred.cli.demo;

import static dev.xshred.authoring.Counts.count;
import static java.util.stream.Collectors.joining;

import dev.xshred.cli.terminal.Terminal;
import dev.xshred.cli.terminal.TextTable;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.Rejections;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.Table;
import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.connect.ConnectClient;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.definition.PipelineFile;
import dev.xshred.pipeline.demo.DemoDocuments;
import dev.xshred.pipeline.demo.DemoPipeline;
import dev.xshred.pipeline.demo.DemoProgress;
import dev.xshred.pipeline.demo.DemoSource;
import dev.xshred.pipeline.demo.DemoTarget;
import dev.xshred.pipeline.demo.TargetTables;
import dev.xshred.pipeline.deploy.Deployment;
import dev.xshred.stack.LocalStack;
import dev.xshred.stack.StackOptions;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The demo's steps, in the order in which it prints them. */
final class Demo {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final int REJECTIONS_SHOWN = 10;

    /**
     * @param target null for the local PostgreSQL
     * @param values whether rows may be printed
     */
    record Choices(
            Path contract,
            boolean exampleContract,
            DemoDocuments documents,
            @Nullable DemoTarget target,
            String heap,
            boolean values,
            boolean keep) {}

    private final Choices choices;
    private final Terminal terminal;
    private final PrintWriter out;
    private final LocalStack stack;
    private final ConnectionSettings source;
    private final DemoTarget target;
    private final Path pipelineFile;
    private final Pipeline pipeline;
    private final TargetTables tables;

    private Demo(Choices choices, Terminal terminal, LocalStack stack) throws IOException, SQLException {
        this.choices = choices;
        this.terminal = terminal;
        this.out = terminal.out();
        this.stack = stack;
        source = new ConnectionSettings(stack.postgres().createDatabase("source"), null, null);
        target = choices.target() != null
                ? choices.target()
                : new DemoTarget(new ConnectionSettings(stack.postgres().createDatabase("target"), null, null));
        pipelineFile = new DemoPipeline(
                        choices.contract(),
                        source,
                        target,
                        stack.worker().url(),
                        stack.broker().address())
                .writeInto(stack.folder(), choices.target() != null);
        pipeline = PipelineFile.read(pipelineFile).pipeline();
        tables = new TargetTables(target.database(), pipeline);
    }

    /** Returns whether every document is accounted for. */
    static boolean run(Choices choices, Terminal terminal) throws IOException, SQLException {
        StackOptions options = StackOptions.DEFAULT
                .withWorkerHeap(choices.heap())
                .withWorkerEnvironment(
                        choices.target() == null ? Map.of() : choices.target().workerEnvironment());
        terminal.out().println("Starting PostgreSQL, a Kafka broker and a Connect worker on this machine...");
        try (LocalStack stack = LocalStack.start(options)) {
            var demo = new Demo(choices, terminal, stack);
            boolean accounted = demo.show();
            if (choices.keep()) {
                demo.keepRunning();
            }
            return accounted;
        }
    }

    private boolean show() throws SQLException {
        try (var documents = new DemoSource(source, choices.documents().storage());
                StoredLedger ledger = pipeline.ledger(target.database())) {
            out.println("Filling the source table...");
            long total = choices.documents().fill(documents);

            out.println("Creating the connectors " + pipeline.sourceName() + " and " + pipeline.sinkName() + "...");
            var deployment = new Deployment(ConnectClient.of(stack.worker().url()), pipeline, TIMEOUT);
            var progress = new DemoProgress(
                    deployment, ledger, stack::requireAlive, stack.worker().server()::lastTrouble);
            deployment.apply();
            long start = System.nanoTime();
            progress.follow(total, tick(), stored -> showProgress(stored, total));
            double seconds = (System.nanoTime() - start) / 1e9;

            if (choices.documents() instanceof DemoDocuments.Invented invented) {
                change(invented, documents, progress);
            }
            showTables();
            showRejected(ledger);
            out.printf(
                    Locale.ROOT,
                    "%nRate: %s documents in %.1f s, %s a second, from the connectors' creation to the last commit.%n",
                    count(total),
                    seconds,
                    count(Math.round(total / seconds)));
            return showAccount(total, documents.unaccounted(ledger), ledger);
        }
    }

    private void change(DemoDocuments.Invented invented, DemoSource documents, DemoProgress progress)
            throws SQLException {
        List<Long> ids = invented.changedIds();
        out.println("\nChanging the source rows "
                + ids.stream().map(String::valueOf).collect(joining(", ")) + ".");
        boolean showsRows = choices.exampleContract() && choices.values();
        if (showsRows) {
            out.println(ids.size() < 4 ? "Before:" : "Before, with 4 rejected for a postcode that is too long:");
            print(tables.applications(ids));
        }
        long start = System.nanoTime();
        invented.change(documents);
        progress.follow(invented.count() + ids.size(), tick(), stored -> {});
        out.printf(Locale.ROOT, "The tables followed in %.1f s.%n", (System.nanoTime() - start) / 1e9);
        if (showsRows) {
            print(tables.applications(ids));
        }
    }

    private void showTables() throws SQLException {
        Map<String, Long> counts = tables.rowCounts();
        var table = new TextTable("table", "rows");
        counts.forEach(table::add);
        out.println("\nRows per table:");
        table.print(out);

        if (!choices.values()) {
            out.println("\nAdd --values to see a sample of the rows.");
            return;
        }
        List<Table> line = tables.lineOfDescent(counts);
        out.println("\nA sample of " + line.stream().map(Table::name).collect(joining(" joined to ")) + ":");
        print(tables.sample(line));
    }

    private void showRejected(StoredLedger ledger) {
        long rejected = ledger.counts().getOrDefault(Status.REJECTED, 0L);
        if (rejected == 0) {
            return;
        }
        var table = new TextTable("key", "reason");
        for (Rejections.Rejection rejection : DemoPipeline.firstRejections(ledger, REJECTIONS_SHOWN)) {
            for (Finding finding : rejection.findings().stream().limit(3).toList()) {
                table.add(rejection.entry().sourceKey(), finding);
            }
        }
        out.println("\nRejected, and kept in the ledger with their XML"
                + (rejected > REJECTIONS_SHOWN ? " (the first " + REJECTIONS_SHOWN + "):" : ":"));
        table.print(out);
    }

    private boolean showAccount(long total, List<String> unaccounted, StoredLedger ledger) {
        if (!unaccounted.isEmpty()) {
            out.println(count(unaccounted.size()) + " of " + count(total) + " documents are not accounted for, such as "
                    + unaccounted.get(0) + ".");
            return false;
        }
        Map<Status, Long> counts = ledger.counts();
        long loaded = counts.getOrDefault(Status.LOADED, 0L);
        long rejected = counts.getOrDefault(Status.REJECTED, 0L);
        out.println("All " + count(total) + " documents are accounted for"
                + (loaded + rejected == total ? ": " : ". With earlier runs, the ledger has ") + count(loaded)
                + " loaded, " + count(rejected) + " rejected.");
        return true;
    }

    private void keepRunning() {
        var addresses = new TextTable("Kafka Connect", stack.worker().url().toString());
        addresses.add("Kafka broker", stack.broker().address());
        addresses.add("Source", source.url());
        addresses.add("Source table", DemoSource.NAME);
        addresses.add("Target", choices.target() == null ? target.database().url() : target.database());
        addresses.add("Worker's log", stack.worker().server().logFile());
        addresses.add("Pipeline's file", pipelineFile);
        out.println("\nStill running. Ctrl-C stops the servers and deletes their data.");
        addresses.print(out);
        out.println("\nTo try it, paste this into another terminal:");
        ShellLines.exports(source, target.database(), pipelineFile).forEach(out::println);
        out.println("xshred status \"$PIPELINE\"");
        Await.until(ChronoUnit.FOREVER.getDuration(), () -> {
            stack.requireAlive();
            return false;
        });
    }

    private Duration tick() {
        return Duration.ofMillis(terminal.interactive() ? 500 : 2_000);
    }

    private void showProgress(long stored, long total) {
        String line = "  " + count(stored) + " of " + count(total) + " documents";
        if (terminal.interactive()) {
            out.print("\r" + line + (stored >= total ? "\n" : ""));
            out.flush();
        } else {
            out.println(line);
        }
    }

    private void print(TargetTables.Excerpt excerpt) {
        var table = new TextTable(excerpt.headings().toArray(String[]::new));
        excerpt.rows().forEach(row -> table.add(row.toArray()));
        table.print(out);
    }
}
