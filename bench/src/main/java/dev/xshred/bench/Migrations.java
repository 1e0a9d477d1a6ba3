package dev.xshred.bench;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.stack.Home;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** {@code xshred migrate} on the example contract, as a whole process. */
final class Migrations {
    private static final int REBUILT = 200_000;
    private static final int BACKFILLED = 100_000;
    private static final int USUAL = 20_000;

    /** Enough for the documents that arrive during a backfill, too. */
    private final Documents documents = Documents.examples(CreditApplications.Size.SMALL, 3 * BACKFILLED);

    private final Path original = Home.current().contract("credit-application.json");
    private final Contract contract = Contracts.load(original);
    private final Rig rig;
    private final Path folder;

    private Migrations(Rig rig, Path folder) {
        this.rig = rig;
        this.folder = folder;
    }

    static void measure(Rig rig, int repeats, Comparisons report) throws Exception {
        Path folder = Files.createTempDirectory("xshred-bench");
        try {
            Migrations test = new Migrations(rig, folder);
            test.rebuild(repeats, report);
            test.backfill(repeats, report);
        } finally {
            PathUtils.deleteDirectory(folder);
        }
    }

    private void rebuild(int repeats, Comparisons report) throws Exception {
        Path retyped = changed(columns -> columns.withObjectProperty("amount").put("type", "double"));
        try (Database source = rig.newDatabase();
                Database target = rig.newDatabase()) {
            source.createSourceTable();
            source.insert(documents, 0, REBUILT);
            source.execute("VACUUM ANALYZE");
            List<Series> times = Series.inTurns(
                    repeats,
                    List.of(
                            () -> {
                                target.dropAll();
                                return Processes.fromTable(source, target, "load", "--contract=" + original);
                            },
                            () -> {
                                target.execute("CHECKPOINT");
                                double seconds = Processes.fromTable(
                                        source, target, "migrate", "--apply", "--contract=" + retyped);
                                target.requireLoaded(REBUILT);
                                return seconds;
                            }));
            report.add(new Comparison(
                    "`migrate` rebuilds " + Comparisons.figure(REBUILT) + " documents",
                    "their first `load`",
                    "s",
                    times.get(1),
                    times.get(0)));
            target.dropAll();
        }
    }

    private void backfill(int repeats, Comparisons report) throws Exception {
        Series usual = Series.empty();
        Series beside = Series.empty();
        for (int i = 0; i < repeats; i++) {
            try (LiveWrites live = new LiveWrites(rig, contract, documents)) {
                double rate = live.topRate(BACKFILLED) / 4;
                usual.values().add(live.delayOfNearlyAll(rate, arrived -> arrived < USUAL));
                beside.values().add(duringBackfill(live, rate));
            }
        }
        report.add(
                new Comparison("Latency during a backfill, 99th percentile", "the same before it", "s", beside, usual));
    }

    /** From the moment when the sink has the new contract. */
    private double duringBackfill(LiveWrites live, double rate) throws IOException, SQLException, InterruptedException {
        Path wider = changed(columns -> columns.putObject("product_code")
                .put("from", "request/@product")
                .put("type", "text"));
        Path file = Files.write(
                folder.resolve("pipeline.json"),
                JsonMapper.shared().writeValueAsBytes(live.sink().file(wider)));
        rig.connect().resume(live.sink().connector());
        Process process = new ProcessBuilder(Processes.launcher(), "migrate", "--apply", file.toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader steps = process.errorReader(StandardCharsets.UTF_8)) {
            if (steps.lines().noneMatch(step -> step.startsWith("Backfill"))) {
                throw new CommandException("migrate did not reach its backfill.");
            }
            double delay = live.delayOfNearlyAll(rate, arrived -> process.isAlive());
            if (process.waitFor() != 0
                    || live.sink().database().number("SELECT count(*) FROM application WHERE product_code IS NULL")
                            > 0) {
                throw new CommandException("the backfill left documents out.");
            }
            return delay;
        } finally {
            process.destroy();
        }
    }

    /** @param change of the root table's columns */
    private Path changed(Consumer<ObjectNode> change) throws IOException {
        JsonNode json = JsonMapper.shared().readTree(contract.selfContainedJson());
        change.accept(json.withObject("/tables/application/columns"));
        return Files.writeString(folder.resolve("contract.json"), json.toString());
    }
}
