package dev.xshred.cli.contract;

import dev.xshred.authoring.infer.Infer;
import dev.xshred.authoring.infer.XsdChoice;
import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.reading.ContractPrinter;
import dev.xshred.pipeline.input.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "infer",
        description = "Prints a contract that keeps every value of the sample documents.",
        footer = "  xshred infer invoices/ > invoice.json")
public final class InferCommand implements Callable<Integer> {

    private final Terminal terminal;

    @Option(
            names = "--xsd",
            paramLabel = "FILE",
            description = "A schema, which then gives the elements, their repetition and their types. May be repeated.")
    private List<Path> schemas = new ArrayList<>();

    @Option(
            names = "--root",
            paramLabel = "NAME",
            description =
                    "With --xsd: a root element, where neither the schema nor the samples settle it. May be repeated.")
    private List<String> roots = new ArrayList<>();

    @Option(names = "--only-seen", description = "With --xsd: leave out what no sample has.")
    private boolean onlySeen;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "What the tables' names start with. Default: the root element's name.")
    private @Nullable String name;

    @Mixin
    private LimitOptions limits = new LimitOptions();

    @Mixin
    private FileOptions files;

    @Mixin
    private SourceOptions source;

    InferCommand(Terminal terminal) {
        this.terminal = terminal;
        this.files = new FileOptions(terminal);
        this.source = new SourceOptions(terminal);
    }

    @Override
    public Integer call() {
        if (schemas.isEmpty() && (onlySeen || !roots.isEmpty())) {
            throw new CommandException("--root and --only-seen choose from a schema. Give one with --xsd.");
        }
        boolean hasSamples = files.isGiven() || source.isGiven();
        if (!hasSamples && (schemas.isEmpty() || onlySeen)) {
            throw new CommandException("there is nothing to learn from. Give sample files or folders.");
        }
        Infer infer = new Infer(
                new XsdChoice(schemas, roots, onlySeen),
                limits.limits(),
                note -> terminal.err().println("xshred infer: " + note));
        long unreadable = hasSamples ? sample(infer) : 0;
        terminal.out().print(ContractPrinter.print(infer.contract(name)));
        return unreadable == 0 ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    /** Gives how many documents could not be used. */
    private long sample(Infer infer) {
        try (Inputs inputs = source.open(files, null, null, limits.limits())) {
            inputs.forEach(infer::add);
        }
        return infer.endOfSamples();
    }
}
