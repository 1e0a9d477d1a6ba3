package dev.xshred.cli.load;

import dev.xshred.cli.options.ContractOptions;
import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.LogOption;
import dev.xshred.cli.options.PipelineDefaults;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.options.TargetOptions;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.ProgressLine;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.load.Load;
import dev.xshred.pipeline.load.LoadPlan;
import dev.xshred.pipeline.load.Summary;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "load",
        description = {
            "Load files or a source table into the target's tables, without Kafka.",
            "Run it again to resume: what the ledger has with the same content and contract is skipped."
        },
        footer = {
            "  xshred load --contract orders.json --target jdbc:postgresql://db/shop orders/",
            "  xshred load --contract orders.json --target jdbc:postgresql://db/shop \\",
            "      --source jdbc:postgresql://db/legacy --table orders_xml \\",
            "      --key-column id --xml-column xml"
        })
public final class LoadCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private PipelineDefaults defaults;

    @Mixin
    private ContractOptions mapping = new ContractOptions();

    @Mixin
    private LimitOptions limits = new LimitOptions();

    @Mixin
    private TargetOptions target;

    @Mixin
    private FileOptions files;

    @Mixin
    private SourceOptions source;

    @Mixin
    private MarkOptions mark = new MarkOptions();

    @Mixin
    private WorkOptions work = new WorkOptions();

    @Option(names = "--reload", description = "Skip nothing: write every document again.")
    private boolean reload;

    @Option(
            names = "--batch-size",
            paramLabel = "N",
            description = "The most documents in a transaction. Default: ${DEFAULT-VALUE}.")
    private int batchSize = 2_000;

    @Mixin
    private LogOption log = new LogOption();

    @Option(names = "--dry-run", description = "Contact nothing, and show the settings in force.")
    private boolean dryRun;

    @Option(names = "--json", description = "Print the summary, or the settings, as one JSON object.")
    private boolean json;

    @Option(names = "--quiet", description = "Show no progress.")
    private boolean quiet;

    LoadCommand(Terminal terminal) {
        this.terminal = terminal;
        this.defaults = new PipelineDefaults(terminal);
        this.target = new TargetOptions(terminal);
        this.files = new FileOptions(terminal);
        this.source = new SourceOptions(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        defaults.apply(target);
        LoadPlan plan = plan();
        LoadReport report = new LoadReport(terminal.out(), json);
        if (dryRun) {
            report.settings(plan);
            return ExitStatus.OK;
        }
        Summary summary;
        try (ProgressLine progress = new ProgressLine(terminal, quiet)) {
            summary = new Load(plan, progress).run();
        }
        report.summary(summary);
        return summary.rejected() > 0 ? ExitStatus.REJECTED_OR_DIFFERENT : ExitStatus.OK;
    }

    private LoadPlan plan() {
        if (batchSize < 1) {
            throw new CommandException("--batch-size must be 1 or more.");
        }
        ContractSet contract = mapping.load();
        return new LoadPlan(
                contract,
                limits.limits(),
                from(contract),
                new LoadPlan.Into(
                        target.login().connection(), target.settings(contract), target.patience(), log.fillsLog()),
                new LoadPlan.Effort(work.capacity(), batchSize, reload));
    }

    private LoadPlan.From from(ContractSet contract) {
        if (source.givesRows(files, target, defaults.hasSource())) {
            ConnectionSettings connection = defaults.source(source, target);
            SourceSpec.Versioning versioning = mark.versioning();
            SourceSpec spec = source.spec(contract, limits.limits());
            if (versioning != null && spec.selection().shares() > 1) {
                throw new CommandException(
                        "a high-water mark must cover all keys. Load the shards without --mode, then run once"
                                + " more with --mode and without shards: that run skips what is loaded.");
            }
            return new LoadPlan.FromTable(connection, spec, versioning);
        }
        if (mark.versioning() != null) {
            throw new CommandException(
                    "files and records have no high-water mark. --mode goes with --source, and without --split.");
        }
        if (!files.isGiven() && source.hasLimit()) {
            throw new CommandException(
                    "under --split, --limit would take the same rows in every run. Give --key-from and --key-to.");
        }
        List<String> lacking = SourceOptions.uncarried(contract, files.splitting());
        if (files.isGiven() && !lacking.isEmpty()) {
            throw new CommandException("the contract reads $source." + lacking.get(0)
                    + ", which files do not have. Load from --source, or give it with --split and --carry.");
        }
        return new LoadPlan.FromFiles(source.files(files, target, contract, limits.limits()));
    }
}
