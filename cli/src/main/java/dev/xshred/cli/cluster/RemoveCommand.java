package dev.xshred.cli.cluster;

import dev.xshred.cli.options.ConnectOptions;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "remove",
        description = {
            "Take a pipeline's connectors off the cluster.",
            "Its topic, tables, ledger and offsets stay, so deploy goes on where it stopped."
        },
        footer = "  xshred remove orders.pipeline.json")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public final class RemoveCommand implements Callable<Integer> {
    @Mixin
    private PipelineArgument pipelineFile = new PipelineArgument();

    @Mixin
    private ConnectOptions connect;

    private final Terminal terminal;

    RemoveCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        connect.deployment(pipelineFile.read())
                .remove()
                .forEach((connector, removed) ->
                        terminal.out().println(connector + ": " + (removed ? "removed" : "not deployed")));
        return ExitStatus.OK;
    }
}
