package dev.xshred.cli.operate;

import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.KafkaOptions;
import dev.xshred.cli.options.LogOption;
import dev.xshred.cli.options.PipelineOptions;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.engine.layout.Table;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.produce.PolledTopic;
import dev.xshred.pipeline.verify.Tally;
import dev.xshred.pipeline.verify.Verification;
import dev.xshred.pipeline.verify.Verifier;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = "Read the source again, and compare it with the tables cell by cell.",
        footer = {
            "  xshred verify orders.pipeline.json --repair",
            "  xshred verify --contract orders.json --target jdbc:postgresql://localhost/shop orders/"
        })
public final class VerifyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--repair", description = "Repair the differences.")
    private boolean repair;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long a running pipeline may take to settle a difference. Default: ${DEFAULT-VALUE}.")
    private int waitSeconds = 30;

    @Option(names = "--partial", description = "These are only some of the pipeline's documents, so none is extra.")
    private boolean partial;

    @Option(
            names = "--max-deletes",
            paramLabel = "N",
            description =
                    "If the source lacks more documents, --repair deletes none. Default: a tenth of them, or 0 if a file cannot be read.")
    private @Nullable Long mostDeletes;

    @Option(names = "--values", description = "Print both values of a cell that differs.")
    private boolean values;

    @Option(names = "--json", description = "Print a JSON line for each difference, and one with the counts.")
    private boolean json;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private LogOption log = new LogOption();

    @Mixin
    private FileOptions files;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    @Mixin
    private SourceOptions source;

    @Mixin
    private WorkOptions work = new WorkOptions();

    VerifyCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
        this.files = new FileOptions(terminal);
        this.source = new SourceOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        if (waitSeconds < 0 || (mostDeletes != null && mostDeletes < 0)) {
            throw new CommandException("--wait and --max-deletes must be 0 or more.");
        }
        if (mostDeletes != null && !repair) {
            throw new CommandException("--max-deletes goes with --repair.");
        }
        PipelineTarget target = pipeline.choose();
        String rootTable = target.requiredContract().layout().roots().stream()
                .map(Table::name)
                .collect(Collectors.joining(" or "));
        ConnectionSettings table = source.givesRows(files, pipeline.target(), pipeline.hasSource())
                ? pipeline.source(source, pipeline.target())
                : null;
        // Only now, since the pipeline's file may have narrowed the source to a range of keys.
        var options = new Verifier.Options(
                repair, partial || source.isPartial(), Duration.ofSeconds(waitSeconds), mostDeletes, log.fillsLog());
        var verification = new Verification(target, options, work.capacity());
        var display = new VerifyReport.Display(json, values, target.settings().deletes(), rootTable);
        try (VerifyReport report = new VerifyReport(terminal, display, options);
                PolledTopic topic = pipeline.hasOwnSource() ? pipeline.polledTopic(kafka, target.patience()) : null) {
            Tally tally = table == null
                    ? verification.ofFiles(
                            source.files(files, pipeline.target(), target.contract(), target.limits()), report)
                    : verification.ofTable(table, source.spec(target.contract(), target.limits()), topic, report);
            Optional.ofNullable(topic).flatMap(PolledTopic::summary).ifPresent(terminal.err()::println);
            return tally.allWell() ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
        }
    }
}
