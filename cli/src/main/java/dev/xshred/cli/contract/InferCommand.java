package dev.xshred.cli.contract;

import dev.xshred.authoring.edit.Additions;
import dev.xshred.authoring.infer.Infer;
import dev.xshred.authoring.infer.SourceColumns;
import dev.xshred.authoring.infer.XsdChoice;
import dev.xshred.cli.options.DecodingOptions;
import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.Omits;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.reading.ContractPrinter;
import dev.xshred.engine.reading.ContractReader;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.split.Splitting;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "infer",
        description = "Print a contract that keeps every value of the sample documents.",
        footer = "  xshred infer invoices/ > invoice.json")
@Omits(Omits.Group.ROW_LIMIT)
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

    @Option(
            names = "--extend",
            paramLabel = "CONTRACT",
            description = "Print this contract with the columns and tables that the samples add to it.")
    private @Nullable Path extended;

    @Mixin
    private DecodingOptions decodingOptions = new DecodingOptions();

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
    public Integer call() throws IOException {
        if (schemas.isEmpty() && (onlySeen || !roots.isEmpty())) {
            throw new CommandException("--root and --only-seen choose from a schema. Give one with --xsd.");
        }
        boolean hasSamples = files.isGiven() || source.isGiven();
        if (!hasSamples && (schemas.isEmpty() || onlySeen)) {
            throw new CommandException("there is nothing to learn from. Give sample files or folders.");
        }
        return extended == null ? create(hasSamples) : extend(extended, hasSamples);
    }

    private int create(boolean hasSamples) {
        ObjectNode contract = JsonNodeFactory.instance.objectNode().put("xshred", ContractReader.FORMAT);
        contract.setAll(decodingOptions.keys());
        Decoding decoding = decodingOptions.decoding();
        Infer infer = infer(xml -> decoding.apply(xml, limits.limits()));
        int status = hasSamples ? sample(infer, source.open(files, decoding, limits.limits())) : ExitStatus.OK;
        contract.setAll(infer.contract(name));
        Splitting splitting = files.splitting();
        SourceColumns.addTo(contract, splitting == null ? List.of() : splitting.carriedNames());
        terminal.out().print(ContractPrinter.print(contract));
        return status;
    }

    private int extend(Path file, boolean hasSamples) throws IOException {
        if (!hasSamples || !decodingOptions.keys().isEmpty()) {
            throw new CommandException("--extend takes samples, and reads them as its contract says.");
        }
        Contract contract = Contracts.load(file);
        if (!(Contracts.parse(file) instanceof ObjectNode json) || !json.has("xshred")) {
            throw new CommandException(
                    "--extend takes one contract in xshred's own format, which xshred import prints.");
        }
        Infer infer = infer(contract.preparation(limits.limits()));
        int status = sample(infer, source.open(files, null, contract, limits.limits()));
        ObjectNode more = infer.extend(contract, json, name);
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "");
        terminal.out()
                .print(
                        Contracts.isJson(text)
                                        && text.indexOf(0) < 0
                                        && file.toString().matches("(?i).*(?<!\\.ya?ml)")
                                ? Additions.to(text, more)
                                : ContractPrinter.print(more));
        return status;
    }

    private Infer infer(UnaryOperator<Xml> preparation) {
        return new Infer(
                new XsdChoice(schemas, roots, onlySeen),
                limits.limits(),
                preparation,
                note -> terminal.err().println("xshred infer: " + note));
    }

    private int sample(Infer infer, Inputs inputs) {
        try (inputs) {
            inputs.forEach(infer::add);
        }
        inputs.leftOutside().keySet().stream()
                .findFirst()
                .ifPresent(path -> terminal.err()
                        .println("xshred infer: values outside the records, such as " + path
                                + ", are in no document; --carry NAME=PATH gives one to each record"));
        return infer.endOfSamples() == 0 ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }
}
