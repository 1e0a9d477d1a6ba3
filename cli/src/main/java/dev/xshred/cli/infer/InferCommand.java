package dev.xshred.cli.infer;

import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.reading.ContractPrinter;
import dev.xshred.engine.syntax.Nearest;
import dev.xshred.engine.xml.ReadPlace;
import dev.xshred.engine.xml.TreeReader;
import dev.xshred.engine.xml.UnreadableXml;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Inputs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "infer",
        description = "Prints a contract that keeps every value of the sample documents.",
        footer = "  xshred infer invoices/ > invoice.json")
public final class InferCommand implements Callable<Integer> {
    private static final int MOST_NAMED = 10;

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
        if (!hasSamples() && (schemas.isEmpty() || onlySeen)) {
            throw new CommandException("there is nothing to learn from. Give sample files or folders.");
        }
        SchemaReader schema = schemas.isEmpty() ? null : new SchemaReader(SchemaFiles.load(schemas));
        Inference inference = new Inference(schema == null ? null : schema.document());
        long unreadable = hasSamples() ? sample(inference) : 0;
        if (schema != null) {
            applySchema(schema, inference);
        }
        terminal.out().print(ContractPrinter.print(inference.contract(name)));
        return unreadable == 0 ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    private boolean hasSamples() {
        return files.isGiven() || source.isGiven();
    }

    /** Gives how many documents could not be used. */
    private long sample(Inference inference) {
        TreeReader reader = new TreeReader(ReadPlace.everything(), limits.limits());
        long documents = 0;
        long unreadable = 0;
        try (Inputs inputs = source.open(files, null, null, limits.limits())) {
            for (Input input = inputs.next(); input != null; input = inputs.next()) {
                documents++;
                String fault = add(input, reader, inference);
                if (fault != null && ++unreadable <= MOST_NAMED) {
                    note("passed over " + input.name() + ": " + fault);
                }
            }
        }
        if (unreadable == documents) {
            throw new CommandException("there is no document that can be read.");
        }
        if (unreadable > MOST_NAMED) {
            note("passed over " + unreadable + " of " + documents + " documents in all");
        }
        return unreadable;
    }

    /** Gives why the document is of no use, or null. */
    private static @Nullable String add(Input input, TreeReader reader, Inference inference) {
        Xml xml = input.document().xml();
        if (input.refusal() != null || xml == null) {
            return input.refusal() != null ? input.refusal().message() : "its XML is null";
        }
        try {
            inference.add(reader.read(xml));
            return null;
        } catch (UnreadableXml fault) {
            return fault.getMessage();
        }
    }

    private void applySchema(SchemaReader schema, Inference inference) {
        for (QName root : inference.undeclaredRoots()) {
            note("the schema does not declare the root " + root + ", so only the samples describe those documents");
        }
        chosenRoots(schema).forEach(inference::addRoot);
        if (onlySeen) {
            return;
        }
        String tooLarge = "the schema allows more than " + Completion.MOST_PLACES + " paths, so ";
        if (inference.schemaFits(Integer.MAX_VALUE)) {
            inference.complete(Integer.MAX_VALUE);
        } else if (hasSamples()) {
            note(tooLarge + "what no sample has is left out");
        } else {
            int levels = 2;
            while (inference.schemaFits(levels + 1)) {
                levels++;
            }
            inference.complete(levels);
            note(tooLarge + "elements below level " + levels
                    + " are kept as xml; give samples to get columns for theirs");
        }
    }

    private List<QName> chosenRoots(SchemaReader schema) {
        Set<QName> declared = schema.document().children.keySet();
        List<String> names = declared.stream().map(QName::getLocalPart).toList();
        for (String root : roots) {
            if (!names.contains(root)) {
                throw new CommandException("the schema has no global element " + root + Nearest.hint(root, names));
            }
        }
        if (!roots.isEmpty() || hasSamples()) {
            return declared.stream()
                    .filter(root -> roots.contains(root.getLocalPart()))
                    .toList();
        }
        List<QName> likely = schema.likelyRoots(schemas.get(schemas.size() - 1));
        if (likely.size() != 1) {
            String some = (likely.isEmpty() ? declared : likely)
                    .stream().limit(MOST_NAMED).map(QName::getLocalPart).collect(Collectors.joining(", "));
            throw new CommandException(
                    "the schema does not say which element is the root. Give a sample, or name it with" + " --root"
                            + (some.isEmpty() ? "." : ", for example one of: " + some));
        }
        return likely;
    }

    private void note(String message) {
        terminal.err().println("xshred infer: " + message);
    }
}
