package dev.xshred.cli.operate;

import static dev.xshred.authoring.Counts.count;

import dev.xshred.cli.options.Omits;
import dev.xshred.cli.options.PipelineOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.inspect.DriftReview;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "drift",
        description = {
            "List what the documents have that the contract does not read, and the columns that have stopped filling.",
            "Exits with 1 if it lists anything."
        },
        footer = "  xshred drift orders.pipeline.json")
@Omits({Omits.Group.LIMITS, Omits.Group.DELETES, Omits.Group.EXISTING_ROWS, Omits.Group.CREATING})
public final class DriftCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Option(names = "--clear", description = "Forget what has been counted, and count afresh.")
    private boolean clear;

    @Mixin
    private PipelineOptions pipeline;

    DriftCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        if (clear && json) {
            throw new CommandException("give either --clear or --json.");
        }

        PipelineTarget target = pipeline.choose();
        PrintWriter out = terminal.out();
        if (clear) {
            DriftReview.clear(target);
            out.println("The counts start afresh.");
            return ExitStatus.OK;
        }
        DriftReview drift = DriftReview.of(target);
        if (json) {
            out.println(JsonMapper.shared().writeValueAsString(drift));
        } else {
            drift.unread()
                    .forEach(path ->
                            print(path, target.requiredContract().members().size() > 1, out));
            drift.stopped().forEach(column -> print(column, out));
            out.println(
                    drift.isEmpty()
                            ? "No drift."
                            : "\n" + count(drift.unread().size(), "unread path") + ", "
                                    + count(drift.stopped().size(), "column")
                                    + " that stopped filling. After a change to the contract, run xshred migrate.");
        }
        return drift.isEmpty() ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    private static void print(DriftReview.Unread path, boolean namesContract, PrintWriter out) {
        Lines.print(
                out,
                path.path() + " is unread in " + Lines.documents(path.documents())
                        + (path.key() == null ? "" : ", such as " + path.key()) + ", from "
                        + Lines.time(path.firstSeen()) + " to " + Lines.time(path.lastSeen())
                        + (namesContract ? ", under the contract " + path.contract() : ""));
        path.renamings()
                .forEach(renaming ->
                        Lines.print(out, "  If it is the new name for " + renaming.of() + ": " + renaming.line()));
        Lines.print(
                out,
                path.map() == null
                        ? "  It stands for more names than are counted one by one."
                        : "  To map it: " + path.map());
        Lines.print(out, "  To ignore it: " + path.ignore());
    }

    private static void print(DriftReview.Stopped column, PrintWriter out) {
        Lines.print(
                out,
                column.name() + " has stopped filling: empty in the last " + Lines.documents(column.emptySince())
                        + ", filled by " + count(column.filled()) + " of " + count(column.before()) + " until "
                        + Lines.time(column.lastFilled()));
    }
}
