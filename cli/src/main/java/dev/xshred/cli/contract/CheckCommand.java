package dev.xshred.cli.contract;

import dev.xshred.authoring.check.ContractCheck;
import dev.xshred.authoring.check.Destination;
import dev.xshred.authoring.check.Examination;
import dev.xshred.authoring.check.Fixes;
import dev.xshred.authoring.check.TargetFindings;
import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.authoring.report.HtmlReport;
import dev.xshred.cli.options.ContractOptions;
import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.PipelineDefaults;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.options.TargetOptions;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.reading.ContractPrinter;
import dev.xshred.engine.reading.ContractReader;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.TableInputs;
import dev.xshred.pipeline.input.Work;
import dev.xshred.pipeline.schema.Adoption;
import dev.xshred.pipeline.schema.Forecast;
import dev.xshred.pipeline.schema.TargetReview;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Command(
        name = "check",
        description = "Check a contract by itself, on documents and against a target. It changes nothing.",
        footer = "  xshred check --contract invoice.json --html report.html invoices/")
public final class CheckCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private PipelineDefaults defaults;

    @Mixin
    private ContractOptions options = new ContractOptions();

    @Mixin
    private LimitOptions limits = new LimitOptions();

    @Option(
            names = "--html",
            paramLabel = "FILE",
            description = "Also write the report as one page, with a diagram of the tables.")
    private @Nullable Path html;

    @Option(names = "--values", description = "Show examples of the documents' values, which may be personal data.")
    private boolean values;

    @Option(names = "--strict", description = "Exit with 1 also if data is left behind or a mapping never matches.")
    private boolean strict;

    @Option(
            names = "--adopt",
            description =
                    "Print the contract with the types, defaults, ids, references and audit columns of the target's tables.")
    private boolean adopt;

    @Option(
            names = "--ignore-list",
            description = "Print the contract's \"ignore\" with all that these documents leave behind, and no report.")
    private boolean ignoreList;

    @Option(
            names = "--fix",
            description =
                    "Print the contract with the changes that accept more of these documents and lose nothing, and no report.")
    private boolean fix;

    @Option(names = "--json", description = "Print the report as one JSON object.")
    private boolean json;

    @Mixin
    private FileOptions files;

    @Mixin
    private SourceOptions source;

    @Mixin
    private TargetOptions target;

    @Mixin
    private WorkOptions work = new WorkOptions();

    CheckCommand(Terminal terminal) {
        this.terminal = terminal;
        this.defaults = new PipelineDefaults(terminal);
        this.files = new FileOptions(terminal);
        this.source = new SourceOptions(terminal);
        this.target = new TargetOptions(terminal);
    }

    @Override
    public Integer call() throws IOException, SQLException {
        defaults.apply(target);
        if (Stream.of(adopt, fix, ignoreList, json || html != null || strict || values)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new CommandException(
                    "--adopt, --fix and --ignore-list each print something else than the report. Give one at a time, without --json, --html, --strict or --values.");
        }
        if (adopt) {
            if (files.isGiven() || source.isGiven()) {
                throw new CommandException("--adopt prints a contract. Check that on documents in a second run.");
            }
            return adopt();
        }
        ContractSet contract = options.load();
        boolean hasDocuments = files.isGiven()
                || defaults.hasSource()
                || source.isGiven()
                || (target.login().namesServer() && contract.source().table() != null);
        if (ignoreList) {
            terminal.out()
                    .print(ContractPrinter.print(JsonMapper.shared()
                            .valueToTree(Map.of(
                                    ContractReader.IGNORE,
                                    examine(contract, Destination.NONE).ignoreList()))));
            return ExitStatus.OK;
        }
        if (html != null && !Files.isDirectory(html.toAbsolutePath().resolveSibling(""))) {
            throw new CommandException("there is no folder for " + html + ".");
        }
        ContractCheck check = new ContractCheck(contract, values);
        boolean well = !target.login().isGiven() || checkTarget(contract, check);
        if (hasDocuments || fix) {
            try (Forecast forecast = target.login().isGiven()
                    ? new Forecast(
                            contract, target.login().connection(), target.settings(contract), target.patience(), well)
                    : null) {
                Destination destination = forecast == null ? Destination.NONE : forecast;
                if (fix) {
                    return fix(contract, destination);
                }
                well &= passes(check.documents(examine(contract, destination)));
            }
        }
        if (json) {
            terminal.out().println(JsonReport.of(check.report(), well));
        } else {
            TextReport.print(check.report(), terminal.out());
        }
        if (html != null) {
            Files.writeString(html, HtmlReport.of(check.report()));
        }
        return well ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    private int adopt() throws SQLException {
        if (options.locations().size() > 1) {
            throw new CommandException("--adopt prints one contract. Give them one at a time.");
        }
        String location = options.locations().get(0);
        Contract contract = ContractDraft.withoutNeedOfTypes(location);
        ContractDraft draft = ContractDraft.of(contract, location);
        JsonNode adopted = Adoption.of(
                contract,
                draft,
                target.login().connection(),
                target.settings(contract).schema(),
                note -> terminal.err().println("xshred check: " + note));
        terminal.out().print(ContractPrinter.print(adopted));
        return ExitStatus.OK;
    }

    private boolean checkTarget(ContractSet contract, ContractCheck check) throws SQLException {
        TargetFindings findings =
                TargetReview.findings(contract, target.login().connection(), target.settings(contract));
        check.target(findings);
        return findings.allowStart();
    }

    private int fix(ContractSet contracts, Destination destination) {
        if (!(contracts instanceof Contract contract)) {
            throw new CommandException("--fix prints one contract. Give them one at a time.");
        }
        List<Edit> edits = Fixes.of(examine(contract, destination));
        for (Edit edit : edits) {
            terminal.err()
                    .println("xshred check: "
                            + (edit.losesNothing()
                                    ? "changed " + edit
                                    : "left to you: " + edit + " (" + edit.caution() + ")"));
        }
        terminal.out()
                .print(ContractPrinter.print(ContractDraft.of(
                                contract, options.locations().get(0))
                        .edited(edits.stream().filter(Edit::losesNothing).toList())));
        return ExitStatus.OK;
    }

    private Examination examine(ContractSet contract, Destination destination) {
        Examination examination = new Examination(contract, limits.limits(), destination);
        files.carryOnly(contract.sourceColumns());
        Inputs inputs = source.givesRows(files, target, defaults.hasSource()) && defaults.hasSource()
                ? new TableInputs(
                        defaults.source(source, target), source.spec(contract, limits.limits()), target.patience())
                : source.open(files, target, contract, limits.limits());
        try (InOrder<Examination.Result> results = work.capacity()
                .inOrder(
                        inputs,
                        new Work<>(examination::examine, examination::heapBytes, Examination.Result::heapBytes))) {
            results.forEach(examination::add);
        }
        examination.addOutside(inputs.leftOutside());
        return examination;
    }

    private boolean passes(ContractCheck.Grade grade) {
        return strict ? grade == ContractCheck.Grade.COMPLETE : grade != ContractCheck.Grade.SOME_REJECTED;
    }
}
