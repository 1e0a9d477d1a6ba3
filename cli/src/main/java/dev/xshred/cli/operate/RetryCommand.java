package dev.xshred.cli.operate;

import dev.xshred.authoring.Counts;
import dev.xshred.cli.options.LogOption;
import dev.xshred.cli.options.PipelineOptions;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.FindingJson;
import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.stored.Rejections;
import dev.xshred.pipeline.rejects.Retry;
import dev.xshred.pipeline.rejects.Retry.Result;
import dev.xshred.pipeline.rejects.RetryRun;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "retry",
        description = "Run rejected documents again from the ledger, under the contract as it is now.",
        footer = {
            "  xshred retry orders.pipeline.json",
            "  xshred retry orders.pipeline.json --contract fixed.json --dry-run"
        })
public final class RetryCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final Map<Result, Long> counts = new EnumMap<>(Result.class);

    @Parameters(paramLabel = "KEY", arity = "0..*", description = "Source keys. Default: all that are rejected.")
    private List<String> keys = List.of();

    @Option(names = "--code", paramLabel = "CODE", description = "Only documents with such a finding, as in too_long.")
    private @Nullable String code;

    @Option(names = "--dry-run", description = "Only shred them. The database may still refuse what passes.")
    private boolean dryRun;

    @Option(names = "--json", description = "Print a JSON line for each document, and one with the counts.")
    private boolean json;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private LogOption log = new LogOption();

    @Mixin
    private WorkOptions work = new WorkOptions();

    RetryCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        counts.putAll(new RetryRun(
                        pipeline.choose(),
                        new Rejections.Filter(keys, code, null),
                        dryRun,
                        log.fillsLog(),
                        work.capacity())
                .run(this::report));
        summarise();
        return count(Result.REJECTED) + count(Result.NOT_KEPT) == 0 ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    private void report(Retry.Attempt attempt) {

        if (json) {
            terminal.out()
                    .println(Lines.object()
                            .put("key", attempt.sourceKey())
                            .put("result", attempt.result().name().toLowerCase(Locale.ROOT))
                            .set("findings", Lines.findings(attempt.findings(), FindingJson::members)));
        } else if (attempt.result() == Result.REJECTED) {
            Lines.print(terminal.out(), attempt.sourceKey() + "  " + Lines.reason(attempt.findings()));
        }
    }

    private void summarise() {
        if (json) {
            terminal.out()
                    .println(Lines.object()
                            .put("loaded", count(Result.LOADED))
                            .put("rejected", count(Result.REJECTED))
                            .put("superseded", count(Result.SUPERSEDED))
                            .put("notKept", count(Result.NOT_KEPT))
                            .put("dryRun", dryRun));
            return;
        }
        terminal.out()
                .println(Lines.documents(count(Result.LOADED)) + (dryRun ? " would pass, " : " loaded, ")
                        + Counts.count(count(Result.REJECTED)) + " still rejected.");
        if (count(Result.SUPERSEDED) > 0) {
            terminal.out()
                    .println("Left alone, since a newer version came: " + Lines.documents(count(Result.SUPERSEDED))
                            + ".");
        }
        if (count(Result.NOT_KEPT) > 0) {
            terminal.out()
                    .println("The ledger has no XML of " + Lines.documents(count(Result.NOT_KEPT))
                            + ". xshred verify --repair reads the source.");
        }
    }

    private long count(Result result) {
        return counts.getOrDefault(result, 0L);
    }
}
