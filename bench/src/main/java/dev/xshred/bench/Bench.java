package dev.xshred.bench;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.stack.Home;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "bench/run",
        mixinStandardHelpOptions = true,
        sortOptions = false,
        description = "Measures xshred beside its yardsticks in one run, and prints the ratios as a Markdown table.",
        footer =
                "%nExample:%n  bench/run --contract my.json --documents small/ --full-documents large/ --only shred,topic")
public final class Bench implements Callable<Integer> {
    private static final int SMALL_EXAMPLES = 50_000;
    private static final int LATENCY_DOCUMENTS = 20_000;
    private static final int FULL_EXAMPLES = 2_000;

    enum Part {
        SHRED,
        SHAPES,
        TOPIC,
        JDBC,
        FILES,
        SPARK,
        SCALE,
        CONTENTION,
        REFUSALS,
        IDS,
        LATENCY,
        MIGRATE
    }

    @Option(names = "--contract", paramLabel = "FILE", description = "Default: the example credit application.")
    private @Nullable Path contractFile;

    @Option(names = "--documents", paramLabel = "FOLDER", description = "Small documents, each with keys of its own.")
    private @Nullable Path smallFolder;

    @Option(
            names = "--full-documents",
            paramLabel = "FOLDER",
            description = "Documents that are mostly unread. Default: those of --documents.")
    private @Nullable Path fullFolder;

    @Option(names = "--marcxml", paramLabel = "FOLDER", description = "For the example contract. Default: its example.")
    private @Nullable Path marcFolder;

    @Option(
            names = "--infer",
            paramLabel = "FOLDER",
            description = "Documents to shred by an inferred contract. Default: the example UBL invoice.")
    private @Nullable Path inferFolder;

    @Option(names = "--only", split = ",", paramLabel = "PART", description = "Any of ${COMPLETION-CANDIDATES}.")
    private Set<Part> parts = EnumSet.allOf(Part.class);

    @Option(names = "--repeats", paramLabel = "N", description = "After the warm-up. Default: ${DEFAULT-VALUE}.")
    private int repeats = 3;

    @Option(
            names = "--tasks",
            paramLabel = "N",
            description = "Of both sinks, in topic and jdbc. Default: ${DEFAULT-VALUE}, as deploy has it.")
    private int tasks = 3;

    public static void main(String[] arguments) {
        Logger.getLogger("").setLevel(Level.WARNING);
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        if ((contractFile == null) != (smallFolder == null)) {
            throw new CommandException("give --contract and --documents together.");
        }
        Path file = contractFile != null ? contractFile : Home.current().contract("credit-application.json");
        Documents small = smallFolder != null
                ? Documents.in(smallFolder)
                : Documents.examples(CreditApplications.Size.SMALL, SMALL_EXAMPLES);
        Documents full = fullFolder != null
                ? Documents.in(fullFolder)
                : smallFolder != null ? small : Documents.examples(CreditApplications.Size.PRODUCTION, FULL_EXAMPLES);
        Comparisons report = new Comparisons();
        if (parts.contains(Part.SHRED)) {
            ShreddingSpeed.measure(file, small, full, repeats, report);
            ShreddingSpeed.measureOthers(
                    Objects.requireNonNullElseGet(
                            marcFolder, () -> Home.current().contract("marcxml")),
                    Objects.requireNonNullElseGet(
                            inferFolder, () -> Home.current().contract("ubl-invoice")),
                    repeats,
                    report);
        }
        if (parts.contains(Part.SHAPES)) {
            Shapes.measure(repeats, report);
        }
        if (!Set.of(Part.SHRED, Part.SHAPES).containsAll(parts)) {
            onTheStack(file, small, report);
        }
        System.out.print(report.markdown());

        return 0;
    }

    private void onTheStack(Path file, Documents small, Comparisons report) throws Exception {
        Contract contract = Contracts.load(file);
        try (Rig rig = new Rig()) {
            if (parts.contains(Part.TOPIC) || parts.contains(Part.JDBC)) {
                Series ours = TopicToTables.measure(rig, contract, small, tasks, repeats, report);
                if (parts.contains(Part.JDBC)) {
                    JdbcSink.measure(rig, contract, small, tasks, ours, report);
                }
            }
            if (parts.contains(Part.FILES)) {
                FileCommands.measure(rig, file, small, repeats, report);
            }
            if (parts.contains(Part.SPARK)) {
                SourceToTables.measure(rig, repeats, report);
            }
            if (parts.contains(Part.SCALE)) {
                Scaling.measure(rig, repeats, report);
            }
            if (parts.contains(Part.CONTENTION)) {
                Contention.measure(rig, tasks, repeats, report);
            }
            if (parts.contains(Part.REFUSALS)) {
                Refusals.measure(rig, tasks, repeats, report);
            }
            if (parts.contains(Part.IDS)) {
                GeneratedIds.measure(rig, tasks, repeats, report);
            }
            if (parts.contains(Part.MIGRATE)) {
                Migrations.measure(rig, repeats, report);
            }
            if (parts.contains(Part.LATENCY)) {
                Latency.measure(rig, contract, small.first(LATENCY_DOCUMENTS), repeats, report);
            }
        }
    }
}
