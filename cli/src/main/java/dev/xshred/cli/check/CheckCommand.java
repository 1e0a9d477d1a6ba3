package dev.xshred.cli.check;

import dev.xshred.cli.options.ContractOptions;
import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.PipelineDefaults;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.options.TargetOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.TargetConnection;
import dev.xshred.database.schema.Mismatch;
import dev.xshred.database.schema.Rehearsal;
import dev.xshred.database.schema.Rights;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.reading.ContractPrinter;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Inputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "check",
        description = "Checks a contract, by itself, on documents and against a target. Changes nothing.",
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
            description = "Print the contract with the types, nullability and defaults of the target's tables.")
    private boolean adopt;

    @Mixin
    private FileOptions files;

    @Mixin
    private SourceOptions source;

    @Mixin
    private TargetOptions target;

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
        Contract contract = adopt ? ContractDraft.withoutNeedOfTypes(options) : options.load();
        ContractDraft draft = ContractDraft.of(contract, options.location());
        boolean hasDocuments = files.isGiven() || source.isGiven();
        if (adopt) {
            if (hasDocuments || html != null) {
                throw new CommandException("--adopt prints a contract. Check that on documents in a second run.");
            }
            return adopt(contract, draft);
        }
        if (html != null && !Files.isDirectory(html.toAbsolutePath().resolveSibling(""))) {
            throw new CommandException("there is no folder for " + html + ".");
        }
        Reporter reporter = new Reporter(contract, values);
        boolean well = !target.login().isGiven() || checkTarget(contract, reporter);
        well &= !hasDocuments || checkDocuments(contract, draft, reporter);
        TextReport.print(reporter.report(), terminal.out());
        if (html != null) {
            Files.writeString(html, HtmlReport.of(reporter.report()));
        }
        return well ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    private int adopt(Contract contract, ContractDraft draft) throws SQLException {
        try (TargetConnection database = TargetConnection.open(target.login().connection())) {
            StoredSchema schema = database.inspect(
                    target.settings(contract).schema(), contract.layout().tables());
            Adoption adoption = new Adoption(database, note -> terminal.err().println("xshred check: " + note));
            terminal.out().print(ContractPrinter.print(adoption.of(contract, draft, schema)));
            return ExitStatus.OK;
        }
    }

    private boolean checkTarget(Contract contract, Reporter reporter) throws SQLException {
        try (TargetConnection database = TargetConnection.open(target.login().connection())) {
            TargetPlan plan = TargetPlan.read(contract.layout(), target.settings(contract), database);
            List<Mismatch> mismatches = new ArrayList<>(new Rights(plan, contract.layout(), database).mismatches());
            mismatches.addAll(plan.mismatches());
            if (allowStart(mismatches)) {
                Rehearsal.of(plan, database).ifPresent(mismatches::add);
            }
            reporter.target(plan, mismatches);
            return allowStart(mismatches);
        }
    }

    private static boolean allowStart(List<Mismatch> mismatches) {
        return mismatches.stream().noneMatch(Mismatch::isError);
    }

    private boolean checkDocuments(Contract contract, ContractDraft draft, Reporter reporter) {
        Survey survey = new Survey(contract, limits.limits());
        try (Inputs inputs = source.open(files, target, contract, limits.limits())) {
            for (Input input = inputs.next(); input != null; input = inputs.next()) {
                survey.add(input);
            }
        }
        reporter.documents(survey, new Remedies(survey, draft));
        return survey.accepted == survey.documents
                && (!strict
                        || (survey.coverage.losses().isEmpty()
                                && survey.probes.unmatched().isEmpty()));
    }
}
