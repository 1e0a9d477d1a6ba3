package dev.xshred.cli.demo;

import dev.xshred.cli.options.IncludeOption;
import dev.xshred.cli.options.TargetLogin;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.pipeline.demo.CreditApplications;
import dev.xshred.pipeline.demo.DemoDocuments;
import dev.xshred.pipeline.demo.DemoTarget;
import dev.xshred.pipeline.input.FileSelection;
import dev.xshred.stack.Home;
import dev.xshred.stack.StackOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Run a whole pipeline on this machine: PostgreSQL, Kafka and Kafka Connect.",
            "With --target or --server, the tables are made in that database and stay there. Here $XSHRED_TARGET is not read.",
            "Exits with 0 when every document is loaded, or rejected with its reason."
        },
        footer = {"  xshred demo", "  xshred demo --contract contracts/ubl-invoice.json --documents invoices --keep"})
public final class DemoCommand implements Callable<Integer> {
    private static final long DEFAULT_COUNT = 10_000;
    private static final long SEED = 1;

    @Option(
            names = "--count",
            paramLabel = "N",
            description = "How many documents. Default: 10000 invented ones, or all of --documents.")
    private @Nullable Long count;

    @Option(
            names = "--contract",
            paramLabel = "FILE",
            description = "Default: the example contract for credit applications.")
    private @Nullable Path contract;

    @Option(
            names = "--documents",
            arity = "1..*",
            paramLabel = "PATH",
            description = "Load these files, folders and archives, with the files' names as keys.")
    private List<Path> paths = List.of();

    @Mixin
    private IncludeOption include = new IncludeOption();

    @Option(names = "--large", description = "Invent documents of about 200 KB, of which the contract reads 3%%.")
    private boolean large;

    @Option(
            names = "--values",
            description = "With --documents or --target, print a sample of the rows, which may be personal data.")
    private boolean values;

    @Mixin
    private TargetLogin target;

    @Option(names = "--keep", description = "Print the servers' addresses, and leave them running until Ctrl-C.")
    private boolean keep;

    @Option(
            names = "--heap",
            paramLabel = "SIZE",
            description = "The Connect worker's heap. Default: ${DEFAULT-VALUE}.")
    private String heap = StackOptions.DEFAULT_HEAP;

    private final Terminal terminal;

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
        this.target = new TargetLogin(terminal);
    }

    @Override
    public Integer call() throws IOException, SQLException {
        if (!heap.matches("[1-9]\\d{0,5}[mMgG]")) {
            throw new CommandException("--heap takes a size such as 512m or 2g.");
        }
        // Everything that can be refused is refused before any server starts.
        DemoTarget own = ownTarget();
        DemoDocuments documents = documents();
        Path contractFile = contract != null ? contract : Home.current().contract("credit-application.json");
        Contracts.load(contractFile);
        // The user's database may have rows of its own in the tables.
        boolean allInvented = paths.isEmpty() && own == null;
        var plan = new Demo.Choices(contractFile, contract == null, documents, own, heap, values || allInvented, keep);
        return Demo.run(plan, terminal) ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }

    private DemoDocuments documents() {
        if (count != null && count < 1) {
            throw new CommandException("--count must be 1 or more.");
        }
        if (paths.isEmpty()) {
            if (include.names().isGiven()) {
                throw new CommandException("--include chooses among the files of --documents.");
            }
            var size = large ? CreditApplications.Size.PRODUCTION : CreditApplications.Size.SMALL;
            return new DemoDocuments.Invented(
                    new CreditApplications(SEED, size), Objects.requireNonNullElse(count, DEFAULT_COUNT));
        }
        if (contract == null) {
            throw new CommandException("--documents needs --contract, which says what tables to make of them.");
        }
        if (large) {
            throw new CommandException("--large is for invented documents, and does not go with --documents.");
        }
        return new DemoDocuments.OwnFiles(
                new FileSelection(paths, include.names(), null, null, terminal.in(), terminal.err()::println)
                        .open(Limits.DEFAULT, Decoding.STANDARD),
                Objects.requireNonNullElse(count, Long.MAX_VALUE));
    }

    /** The user's own database, once it has answered; null if there is none. The environment may name a real one. */
    private @Nullable DemoTarget ownTarget() {
        if (!target.hasAddress() && target.hasOptions()) {
            throw new CommandException("a login needs --target, which names your database.");
        }
        return target.hasAddress() ? new DemoTarget(target.testedConnection()) : null;
    }
}
