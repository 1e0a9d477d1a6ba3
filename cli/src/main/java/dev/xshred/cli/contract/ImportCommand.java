package dev.xshred.cli.contract;

import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.importer.Importer;
import dev.xshred.engine.reading.ContractPrinter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Print a contract of the Python extractor as a native one, and on standard error what it"
                + " fixed, ignored or finds suspicious.",
        footer = "  xshred import mapping_contract.json > applications.json")
public final class ImportCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "OLD", description = "The extractor's contract: JSON, or YAML if it is named so.")
    private Path file = Path.of("");

    @Option(
            names = "--lenient",
            description =
                    "Load what the extractor loaded: cut long texts, replace invalid values, and leave out a contact that another application has. Each change is a finding.")
    private boolean lenient;

    ImportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Importer.Translation translation =
                Contracts.translate(file, lenient ? Importer.BadValues.FORGIVE : Importer.BadValues.REJECT);
        terminal.out().print(ContractPrinter.print(translation.contract()));
        terminal.out().flush();
        translation.notes().forEach(terminal.err()::println);
        return ExitStatus.OK;
    }
}
