package dev.xshred.cli.operate;

import dev.xshred.cli.CommandException;
import dev.xshred.cli.ExitStatus;
import dev.xshred.cli.Terminal;
import dev.xshred.cli.input.FileOptions;
import dev.xshred.cli.input.InOrder;
import dev.xshred.cli.input.Input;
import dev.xshred.cli.input.Inputs;
import dev.xshred.cli.input.SourceOptions;
import dev.xshred.cli.input.TableInputs;
import dev.xshred.cli.input.WorkOptions;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.load.Incoming;
import dev.xshred.database.load.Mapping;
import dev.xshred.database.source.Poller;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.database.verify.Tally;
import dev.xshred.database.verify.Verifier;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.Contract;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description = "Read the source again, and compare it with the tables cell by cell.",
        footer = {
            "  xshred verify -f orders.pipeline.json --repair",
            "  xshred verify --contract orders.json --target jdbc:postgresql://localhost/shop orders/"
        })
public final class VerifyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(names = "--repair", description = "Mend the differences.")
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
            description = "If the source lacks more documents, --repair deletes none. Default: a tenth of them.")
    private @Nullable Long mostDeletes;

    @Option(names = "--values", description = "Print both values of a cell that differs.")
    private boolean values;

    @Option(names = "--json", description = "Print a JSON line for each difference, and one with the counts.")
    private boolean json;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private FileOptions files;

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
        PipelineOptions.Chosen chosen = pipeline.choose();
        Shredder shredder = new Shredder(chosen.requiredContract(), chosen.limits());
        String run = UUID.randomUUID().toString();
        Function<Input, Incoming> shred = input -> input.incoming(input.shred(shredder::shred), run);
        boolean fromTable = (pipeline.hasSource() && !files.isGiven()) || source.isChosen(files, pipeline.target());
        Tally tally = fromTable ? verifyTable(chosen, shred) : verify(files.open(chosen.limits()), null, chosen, shred);
        return tally.allWell() ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    private Tally verifyTable(PipelineOptions.Chosen chosen, Function<Input, Incoming> shred) {
        ConnectionSettings connection = pipeline.source(source, pipeline.target());
        SourceSpec spec = source.spec(chosen.contract(), chosen.limits());
        try (Poller finder = Poller.open(connection, spec, Position.START)) {
            Verifier.Rereader rereader = (keys, pages) -> {
                try {
                    finder.find(
                            keys,
                            rows -> pages.accept(rows.stream()
                                    .map(TableInputs::input)
                                    .map(shred)
                                    .toList()));
                } catch (SQLException e) {
                    throw TableInputs.failure(connection, e);
                }
            };
            return verify(new TableInputs(connection, spec, chosen.patience()), rereader, chosen, shred);
        } catch (SQLException e) {
            throw TableInputs.failure(connection, e);
        }
    }

    private Tally verify(
            Inputs inputs,
            Verifier.@Nullable Rereader rereader,
            PipelineOptions.Chosen chosen,
            Function<Input, Incoming> shred) {
        Contract contract = chosen.requiredContract();
        var target =
                new Verifier.Target(chosen.connection(), chosen.settings(), Mapping.of(contract), chosen.patience());
        var options = new Verifier.Options(
                repair, partial || source.isPartial(), Duration.ofSeconds(waitSeconds), mostDeletes);
        try (VerifyReport report = new VerifyReport(
                        terminal,
                        new VerifyReport.Style(json, values, chosen.settings().deletes()),
                        options,
                        inputs);
                InOrder<Incoming> documents = work.inOrder(inputs, shred)) {
            Tally tally = Verifier.verify(documents.iterator(), rereader, target, options, report);
            report.summarise(tally, contract.layout().root().name());
            return tally;
        }
    }
}
