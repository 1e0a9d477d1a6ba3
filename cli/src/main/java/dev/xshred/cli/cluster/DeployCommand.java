package dev.xshred.cli.cluster;

import dev.xshred.cli.options.ConnectOptions;
import dev.xshred.cli.options.TargetLogin;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.definition.PipelineFile;
import dev.xshred.pipeline.deploy.Connectors;
import dev.xshred.pipeline.deploy.Deployment;
import dev.xshred.pipeline.deploy.FromMark;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "deploy",
        description = "Check a pipeline on a Kafka Connect cluster, then create or update its connectors.",
        footer = "  xshred deploy orders.pipeline.json --connect http://connect:8083")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public final class DeployCommand implements Callable<Integer> {
    @Mixin
    private PipelineArgument pipelineFile = new PipelineArgument();

    @Option(
            names = "--dry-run",
            description = "Contact nothing, and print the connectors as a JSON array. Each element is a body for"
                    + " POST /connectors.")
    private boolean dryRun;

    @Option(
            names = "--from-mark",
            description =
                    "Start the source after the high-water mark that xshred load recorded. This reads the target's ledger,"
                            + " even in a dry run.")
    private boolean fromMark;

    @Option(names = "--move", description = "Allow another source or target than the deployed connectors have.")
    private boolean move;

    @Mixin
    private TargetLogin target;

    @Mixin
    private ConnectOptions connect;

    private final Terminal terminal;

    DeployCommand(Terminal terminal) {
        this.terminal = terminal;
        this.target = new TargetLogin(terminal);
    }

    @Override
    public Integer call() throws IOException {

        if (!fromMark && target.hasOptions()) {
            throw new CommandException(
                    "the options of the target's login are for --from-mark. The sink logs in as the pipeline's file says.");
        }
        PipelineFile described = pipelineFile.read();
        if (fromMark) {
            target.defaultTo(described.pipeline().target());
            described = new PipelineFile(
                    FromMark.apply(described.pipeline(), target.connection()),
                    described.connectUrl(),
                    described.bootstrapServers());
        }
        if (dryRun) {
            terminal.out()
                    .println(JsonMapper.shared()
                            .writerWithDefaultPrettyPrinter()
                            .writeValueAsString(Connectors.of(described.pipeline())));
            return ExitStatus.OK;
        }
        Deployment deployment = connect.deployment(described);
        if (!move) {
            deployment.requireNoMove("For a second pipeline, give the file a \"name\". To move this one, add --move.");
        }
        deployment.applyAndAwait().forEach((connector, outcome) -> {
            String told = outcome.effect() + ", " + outcome.state();
            terminal.out().println(connector + ": " + told.toLowerCase(Locale.ROOT));
        });
        return ExitStatus.OK;
    }
}
