package dev.xshred.cli.cluster;

import dev.xshred.cli.options.ConnectOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.deploy.Deployment;
import dev.xshred.pipeline.deploy.Replay;
import dev.xshred.pipeline.deploy.Replay.Wish;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Have a pipeline's sink read its topic again, under the contract that is deployed.",
        footer = {"  xshred replay orders.pipeline.json", "  xshred replay orders.pipeline.json --offset 0:1500,1:1320"
        })
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public final class ReplayCommand implements Callable<Integer> {
    private static final Pattern OFFSET = Pattern.compile("(?:(\\d{1,9}):)?(\\d{1,18})");

    @Mixin
    private PipelineArgument pipelineFile = new PipelineArgument();

    @Option(
            names = "--offset",
            paramLabel = "[PARTITION:]OFFSET",
            split = ",",
            description = "Rewind to this offset, in one partition or in all. Default: to the start.")
    private List<String> offsets = new ArrayList<>();

    @Mixin
    private ConnectOptions connect;

    private final Terminal terminal;

    ReplayCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        List<Wish> wishes = offsets.stream().map(ReplayCommand::wish).toList();
        Deployment deployment = connect.deployment(pipelineFile.read());
        List<String> places = new ArrayList<>();
        Replay.run(deployment, wishes)
                .forEach((partition, offset) -> places.add("offset " + offset + " of partition " + partition));
        Pipeline pipeline = deployment.pipeline();
        terminal.out()
                .println(pipeline.sinkName() + " reads " + pipeline.topic().name() + " again from "
                        + (places.isEmpty() ? "the start" : String.join(", ", places))
                        + ". xshred status shows how far it is.");
        return ExitStatus.OK;
    }

    private static Wish wish(String text) {
        Matcher parts = OFFSET.matcher(text.strip());
        if (!parts.matches()) {
            throw new CommandException(
                    "--offset takes an offset such as 1500, or a partition and an offset such as 0:1500.");
        }
        return new Wish(
                parts.group(1) == null ? null : Integer.valueOf(parts.group(1)), Long.parseLong(parts.group(2)));
    }
}
