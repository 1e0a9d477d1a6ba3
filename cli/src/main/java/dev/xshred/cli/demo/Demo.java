package dev.xshred.cli.demo;

import static dev.xshred.authoring.Counts.count;
import static java.util.stream.Collectors.joining;

import dev.xshred.cli.stack.LocalStack;
import dev.xshred.cli.stack.StackOptions;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.cli.terminal.TextTable;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.rejects.Rejections;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.Table;
import dev.xshred.pipeline.Await;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.definition.PipelineFile;
import dev.xshred.pipeline.deploy.Deployment;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The demo's steps, in the order in which it tells them. */
final class Demo {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final int REJECTIONS_SHOWN = 10;

    /** @param target null for the local PostgreSQL */
    record Plan(
            Path contract,
            boolean exampleContract,
            DemoDocuments documents,
            @Nullable DemoTarget target,
            String heap,
            boolean keep) {}

    private final Plan plan;
    private final Terminal terminal;
    private final PrintWriter out;
    private final LocalStack stack;
    private final ConnectionSettings source;
    private final DemoTarget target;
    private final Path pipelineFile;
    private final Pipeline pipeline;
    private final TargetTables tables;

    private Demo(Plan plan, Terminal terminal, LocalStack stack) throws IOException, SQLException {
        this.plan = plan;
        this.terminal = terminal;
        this.out = terminal.out();
        this.stack = stack;
        source = stack.postgres().createDatabase("source");
        target = plan.target() != null
                ? plan.target()
                : new DemoTarget(stack.postgres().createDatabase("target"));
        pipelineFile = writePipelineFile();
        pipeline = PipelineFile.read(pipelineFile).pipeline();
        tables = new TargetTables(target.database(), pipeline);
    }

    /** Returns whether every document is accounted for. */
    static boolean run(Plan plan, Terminal terminal) throws IOException, SQLException {
        StackOptions options = StackOptions.DEFAULT
                .withWorkerHeap(plan.heap())
                .withWorkerEnvironment(
                        plan.target() == null ? Map.of() : plan.target().workerEnvironment());
        terminal.out().println("Starting PostgreSQL, a Kafka broker and a Connect worker on this machine...");
        try (LocalStack stack = LocalStack.start(options)) {
            var demo = new Demo(plan, terminal, stack);
            boolean accounted = demo.show();
            if (plan.keep()) {
                demo.keepRunning();
            }
            return accounted;
        }
    }

    private boolean show() throws SQLException {
        try (var documents = new DemoSource(source, plan.documents().kind());
                StoredLedger ledger = pipeline.ledger(target.database())) {
            out.println("Filling the source table...");
            long total = plan.documents().fill(documents);

            out.println("Creating the connectors " + pipeline.sourceName() + " and " + pipeline.sinkName() + "...");
            var deployment = new Deployment(stack.worker().client(), pipeline, TIMEOUT);
            var progress = new DemoProgress(stack, deployment, ledger, terminal);
            deployment.apply();
            long start = System.nanoTime();
            progress.showUntil(total);
            double seconds = (System.nanoTime() - start) / 1e9;

            if (plan.documents() instanceof DemoDocuments.Invented invented) {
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
        if (plan.exampleContract()) {
            out.println(ids.size() < 4 ? "Before:" : "Before, with 4 rejected for a postcode that is too long:");
            tables.applications(ids).print(out);
        }
        long start = System.nanoTime();
        invented.change(documents);
        progress.await(invented.count() + ids.size());
        out.printf(Locale.ROOT, "The tables followed in %.1f s.%n", (System.nanoTime() - start) / 1e9);
        if (plan.exampleContract()) {
            tables.applications(ids).print(out);
        }
    }

    private void showTables() throws SQLException {
        Map<String, Long> counts = tables.rowCounts();
        var table = new TextTable("table", "rows");
        counts.forEach(table::add);
        out.println("\nRows per table:");
        table.print(out);

        List<Table> line = tables.lineOfDescent(counts);
        out.println("\nA sample of " + line.stream().map(Table::name).collect(joining(" joined to ")) + ":");
        tables.sample(line).print(out);
    }

    private void showRejected(StoredLedger ledger) {
        long rejected = ledger.counts().getOrDefault(Status.REJECTED, 0L);
        if (rejected == 0) {
            return;
        }
        var table = new TextTable("key", "reason");
        List<Rejections.Rejection> first = new ArrayList<>();
        new Rejections(ledger).each(new Rejections.Filter(List.of(), null, null), rejection -> {
            if (first.size() < REJECTIONS_SHOWN) {
                first.add(rejection);
            }
        });
        for (Rejections.Rejection rejection : first) {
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
        addresses.add("Target", plan.target() == null ? target.database().url() : target.database());
        addresses.add("Worker's log", stack.worker().server().logFile());
        addresses.add("Pipeline's file", pipelineFile);
        out.println("\nStill running. Ctrl-C stops the servers and deletes their data.");
        addresses.print(out);
        out.println("\nTo try it, paste this into another terminal:");
        ShellLines.exports(source, target.database(), pipelineFile).forEach(out::println);
        out.println("xshred status -f \"$PIPELINE\"");
        Await.until(ChronoUnit.FOREVER.getDuration(), () -> {
            stack.requireAlive();
            return false;
        });
    }

    private Path writePipelineFile() throws IOException {
        Map<String, Object> file = new LinkedHashMap<>();
        file.put("xshred", 1);
        file.put("contract", plan.contract().toAbsolutePath().toString());
        // A new name each time, since a target of the user's own remembers how far it has read each topic.
        file.put("topic", "demo-" + System.currentTimeMillis());
        file.put("partitions", 2);
        file.put("source", DemoSource.connectorSettings(source.url()));
        file.put("target", target.sinkSettings());
        file.put("connect.url", stack.worker().url().toString());
        file.put("bootstrap.servers", stack.broker().address());
        return Files.write(
                stack.folder().resolve("pipeline.json"),
                JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(file));
    }
}
