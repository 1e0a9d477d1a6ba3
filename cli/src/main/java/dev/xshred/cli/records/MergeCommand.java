package dev.xshred.cli.records;

import dev.xshred.authoring.Counts;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.Omits;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.merge.Matches;
import dev.xshred.pipeline.merge.Merge;
import dev.xshred.pipeline.merge.MergeFile;
import dev.xshred.pipeline.output.Output;
import dev.xshred.pipeline.output.Packing;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "merge",
        description = {
            "Nest files, XML columns and query rows into one document for each key.",
            "Exits with 1 if a record is left out, or an input matches no other at all."
        },
        footer = {
            "  xshred merge customers.merge.json |",
            "      xshred load --contract customers.json --split '/documents/*' -"
        })
@Omits(Omits.Group.ROW_LIMIT)
public final class MergeCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "FILE", description = "A JSON file that lists the inputs and their keys.")
    private Path file = Path.of("");

    @Option(
            names = "--allow-incomplete",
            description = "Go on without the records that cannot be read. Default: write no document then.")
    private boolean allowsIncomplete;

    @Mixin
    private RecordFileOptions output;

    @Mixin
    private WorkOptions work = new WorkOptions();

    @Mixin
    private LimitOptions limits = new LimitOptions();

    MergeCommand(Terminal terminal) {
        this.terminal = terminal;
        this.output = new RecordFileOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Output.Opener destination = output.destination((poster, packing) -> {
            if (packing != Packing.PLAIN) {
                throw new CommandException("--gzip is for a file, and --post sends each document by itself.");
            }
            return Output.each(poster);
        });
        Merge.Result result = new Merge(
                        MergeFile.read(file, terminal.environment()),
                        limits.limits(),
                        work.capacity(),
                        terminal.in(),
                        this::say)
                .run(destination, allowsIncomplete);
        say("Merged " + Lines.documents(result.documents())
                + (result.leftOut() == 0 ? "." : ", and left out " + Counts.count(result.leftOut()) + "."));
        for (Matches input : result.inputs()) {
            say("  " + input.input() + ": " + Counts.count(input.records(), "record")
                    + (input.unmatched() == 0
                            ? ""
                            : "; " + (input.hasNoMatch() ? "all" : Counts.count(input.unmatched()))
                                    + " with a key that no other input has, such as "
                                    + String.join(", ", input.examples())));
        }
        return result.leftOut() > 0 || result.inputs().stream().anyMatch(Matches::hasNoMatch)
                ? ExitStatus.REJECTED_OR_DIFFERENT
                : ExitStatus.OK;
    }

    private void say(String line) {
        Lines.print(terminal.err(), line);
    }
}
