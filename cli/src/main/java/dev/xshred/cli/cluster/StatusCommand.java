package dev.xshred.cli.cluster;

import dev.xshred.cli.options.ConnectOptions;
import dev.xshred.cli.options.KafkaOptions;
import dev.xshred.cli.options.TargetLogin;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.definition.PipelineFile;
import dev.xshred.pipeline.deploy.PipelineStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "status",
        description = {
            "Show a pipeline's tasks, its lag, its documents and the commonest reasons for rejection.",
            "Exits with 2 if a connector is missing or has failed, the source cannot be read, or the sink is stalled."
        },
        footer = "  xshred status orders.pipeline.json --bootstrap-server kafka:9092")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public final class StatusCommand implements Callable<Integer> {

    @Mixin
    private PipelineArgument pipelineFile = new PipelineArgument();

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description =
                    "How long a lagging sink may make no progress; 0 skips this check. Default: ${DEFAULT-VALUE}.")
    private int waitSeconds = 30;

    @Mixin
    private TargetLogin target;

    @Mixin
    private ConnectOptions connect;

    @Mixin
    private KafkaOptions kafka;

    private final Terminal terminal;

    StatusCommand(Terminal terminal) {
        this.terminal = terminal;
        this.target = new TargetLogin(terminal);
    }

    @Override
    public Integer call() throws IOException {
        PipelineFile described = pipelineFile.read();
        PipelineStatus status = PipelineStatus.gather(
                connect.deployment(described),
                () -> login(described.pipeline()),
                kafka.settings(described.bootstrapServers()),
                Duration.ofSeconds(Math.max(0, waitSeconds)));
        if (json) {
            terminal.out().println(JsonMapper.shared().writeValueAsString(status));
        } else {
            StatusReport.print(status, terminal.out());
        }
        status.problems().forEach(problem -> terminal.err().println("xshred status: " + problem));
        return exitStatus(status);
    }

    /** A login that the options do not complete is one more problem, which must not hide what Connect says. */
    private ConnectionSettings login(Pipeline pipeline) {
        try {
            target.defaultTo(pipeline.target());
            return target.testedConnection();
        } catch (CommandException e) {
            throw new PipelineException(String.valueOf(e.getMessage()), e);
        }
    }

    private static int exitStatus(PipelineStatus status) {
        if (!status.problems().isEmpty() || status.connectors().stream().anyMatch(state -> state.error() != null)) {
            return ExitStatus.COULD_NOT_RUN;
        }
        return status.documents() != null && status.documents().rejected() > 0
                ? ExitStatus.REJECTED_OR_DIFFERENT
                : ExitStatus.OK;
    }
}
