package dev.xshred.cli.migrate;

import dev.xshred.cli.options.ConnectOptions;
import dev.xshred.cli.options.OriginalsOptions;
import dev.xshred.cli.options.PipelineOptions;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.migrate.Leftovers;
import dev.xshred.pipeline.definition.PipelineFile;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.deploy.Deployment;
import dev.xshred.pipeline.migrate.Migration;
import dev.xshred.pipeline.migrate.MigrationPlan;
import dev.xshred.pipeline.originals.Originals;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "migrate",
        description = {
            "Take a pipeline's tables to a changed contract, while readers and the sync go on.",
            "It prints its plan and changes nothing, unless it gets --apply or --rollback."
        },
        footer = {
            "  xshred migrate orders.pipeline.json",
            "  xshred migrate orders.pipeline.json --apply",
            "  xshred migrate --contract orders.json --target jdbc:postgresql://db/shop orders/ --apply"
        })
public final class MigrateCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--apply", description = "Carry the plan out. After a kill, run it again.")
    private boolean apply;

    @Option(names = "--rollback", description = "Go back to the contract and the tables before the last migration.")
    private boolean rollback;

    @Option(
            names = "--drop",
            description = "Drop what the contract no longer fills, and what earlier migrations have left.")
    private boolean drop;

    @Option(
            names = "--keep",
            description = "Keep the tables and columns that the contract no longer fills. They go stale.")
    private boolean keep;

    @Option(
            names = "--accept-rejections",
            description = "Go on although the contract rejects documents that are loaded.")
    private boolean acceptRejections;

    @Option(
            names = "--sample",
            paramLabel = "N",
            description = "How many documents the plan tries. Default: ${DEFAULT-VALUE}.")
    private int sample = 1_000;

    @Option(
            names = "--lock-wait",
            paramLabel = "SECONDS",
            description = "How long to keep trying while tables are in use. Default: ${DEFAULT-VALUE}.")
    private int lockWaitSeconds = 600;

    @Option(names = "--json", description = "Print the plan, or the result, as one JSON object.")
    private boolean json;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private OriginalsOptions documents;

    @Mixin
    private ConnectOptions connect;

    @Mixin
    private WorkOptions work = new WorkOptions();

    MigrateCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
        this.documents = new OriginalsOptions(terminal);
        this.connect = new ConnectOptions(terminal);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (drop && keep) {
            throw new CommandException("give either --drop or --keep.");
        }
        if (sample < 0 || lockWaitSeconds < 0) {
            throw new CommandException("--sample and --lock-wait must be 0 or more.");
        }

        PipelineTarget target = pipeline.choose();
        var wishes = new Migration.Wishes(
                drop ? Leftovers.DROP : keep ? Leftovers.KEEP : Leftovers.UNDECIDED,
                rollback,
                acceptRejections,
                sample,
                Duration.ofSeconds(lockWaitSeconds));
        MigrateReport report = new MigrateReport(terminal, json);
        try (Originals originals = documents.open(pipeline, target, connect.timeout());
                Migration migration = new Migration(target, originals, cluster(), work.capacity(), wishes, report)) {
            MigrationPlan plan = migration.plan();
            boolean acts = apply || rollback;
            if (!acts || !plan.obstacles().isEmpty()) {
                report.plan(plan, !acts);
                return plan.obstacles().isEmpty() ? ExitStatus.OK : ExitStatus.COULD_NOT_RUN;
            }
            report.changes(plan);
            Migration.Result result = migration.apply();
            report.result(
                    plan,
                    result,
                    !result.contract()
                            .fingerprint()
                            .equals(target.requiredContract().fingerprint()));
            return result.rejected().count()
                                    + result.spared().count()
                                    + result.missing().count()
                            > 0
                    ? ExitStatus.REJECTED_OR_DIFFERENT
                    : ExitStatus.OK;
        }
    }

    private @Nullable Deployment cluster() {
        PipelineFile file = pipeline.described();
        return file == null || !connect.isKnown(file) ? null : connect.deployment(file);
    }
}
