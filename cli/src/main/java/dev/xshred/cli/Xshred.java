package dev.xshred.cli;

import dev.xshred.cli.cluster.DeployCommand;
import dev.xshred.cli.cluster.RemoveCommand;
import dev.xshred.cli.cluster.ReplayCommand;
import dev.xshred.cli.cluster.StatusCommand;
import dev.xshred.cli.contract.CheckCommand;
import dev.xshred.cli.contract.DdlCommand;
import dev.xshred.cli.contract.ImportCommand;
import dev.xshred.cli.contract.InferCommand;
import dev.xshred.cli.contract.PlanCommand;
import dev.xshred.cli.contract.RowsCommand;
import dev.xshred.cli.demo.DemoCommand;
import dev.xshred.cli.load.LoadCommand;
import dev.xshred.cli.load.ProduceCommand;
import dev.xshred.cli.migrate.MigrateCommand;
import dev.xshred.cli.operate.DriftCommand;
import dev.xshred.cli.operate.ExportCommand;
import dev.xshred.cli.operate.ForgetCommand;
import dev.xshred.cli.operate.RejectsCommand;
import dev.xshred.cli.operate.RetryCommand;
import dev.xshred.cli.operate.ShowCommand;
import dev.xshred.cli.operate.VerifyCommand;
import dev.xshred.cli.records.JoinCommand;
import dev.xshred.cli.records.SplitCommand;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IFactory;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;

/** The {@code xshred} command. It lists the subcommands, and hands each the terminal. */
@Command(
        name = "xshred",
        description = "Turns XML documents into rows of related tables, and keeps them in step.",
        mixinStandardHelpOptions = true,
        versionProvider = Xshred.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpAutoWidth = true,
        footerHeading = "%nExample:%n",
        footer = "  xshred demo",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {"0:all well", "1:some documents rejected or different", "2:could not run"})
public final class Xshred {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            InferCommand.class,
            CheckCommand.class,
            DdlCommand.class,
            PlanCommand.class,
            RowsCommand.class,
            ImportCommand.class,
            LoadCommand.class,
            ProduceCommand.class,
            SplitCommand.class,
            JoinCommand.class,
            DeployCommand.class,
            StatusCommand.class,
            ReplayCommand.class,
            MigrateCommand.class,
            RemoveCommand.class,
            DriftCommand.class,
            ShowCommand.class,
            RejectsCommand.class,
            RetryCommand.class,
            VerifyCommand.class,
            ExportCommand.class,
            ForgetCommand.class,
            CompletionCommand.class,
            CommandLine.HelpCommand.class);

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            scope = ScopeType.INHERIT,
            order = 1_000, // Last in the help. Picocli subtracts orders, so the greatest int would overflow.
            description = "What to log on standard error: error, warn (the default), info or debug.")
    private LogLevel logLevel = LogLevel.WARN;

    private Xshred() {}

    public static void main(String[] arguments) {
        System.exit(run(Terminal.system(), arguments));
    }

    /** Runs one command to its end, and returns its exit status. */
    public static int run(Terminal terminal, String... arguments) {
        try {
            return commandLine(terminal, commandsFor(arguments)).execute(arguments);
        } catch (OutOfMemoryError e) {
            terminal.err().println("xshred: out of memory. Allow more, for example with XSHRED_OPTS=-Xmx4g.");
            return ExitStatus.COULD_NOT_RUN;
        } catch (StackOverflowError e) {
            terminal.err().println("xshred: out of stack. Lower --max-depth, or allow more with XSHRED_OPTS=-Xss64m.");
            return ExitStatus.COULD_NOT_RUN;
        } finally {
            terminal.err().flush();
        }
    }

    /** Setting all of them up would be a fifth of a short command's time. */
    private static List<Class<?>> commandsFor(String... arguments) {
        List<Class<?>> named = COMMANDS.stream()
                .filter(command -> arguments.length > 0
                        && command != CommandLine.HelpCommand.class
                        && command.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        return named.isEmpty() ? COMMANDS : named;
    }

    static CommandLine commandLine(Terminal terminal) {
        return commandLine(terminal, COMMANDS);
    }

    private static CommandLine commandLine(Terminal terminal, List<Class<?>> commands) {
        Xshred root = new Xshred();
        ErrorReport errors = new ErrorReport(terminal.err());
        CommandLine line = new CommandLine(root, new Commands(terminal));
        commands.forEach(line::addSubcommand);
        return line.setOut(terminal.out())
                .setErr(terminal.err())
                .setCaseInsensitiveEnumValuesAllowed(true)
                // An argument such as @id is a path or a key, never a file of further arguments.
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(errors)
                .setExecutionExceptionHandler(errors)
                .setExecutionStrategy(parsed -> {
                    root.logLevel.apply(terminal.err());
                    if (!parsed.hasSubcommand() && !parsed.isUsageHelpRequested() && !parsed.isVersionHelpRequested()) {
                        parsed.commandSpec().commandLine().usage(terminal.err());
                        return ExitStatus.COULD_NOT_RUN;
                    }
                    return executeAndFlush(parsed, terminal);
                });
    }

    private static int executeAndFlush(CommandLine.ParseResult parsed, Terminal terminal) {
        try {
            try {
                return new RunLast().execute(parsed);
            } finally {
                terminal.out().flush();
            }
        } catch (UncheckedIOException e) {
            throw new CommandLine.ExecutionException(parsed.commandSpec().commandLine(), "cannot write", e);
        }
    }

    /** Hands the terminal to every command or mixin whose constructor asks for it. */
    private record Commands(Terminal terminal) implements IFactory {
        @Override
        public <T> T create(Class<T> type) throws Exception {
            try {
                var constructor = type.getDeclaredConstructor(Terminal.class);
                constructor.setAccessible(true);
                return constructor.newInstance(terminal);
            } catch (NoSuchMethodException e) {
                return CommandLine.defaultFactory().create(type);
            }
        }
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Xshred.class.getPackage().getImplementationVersion();
            return new String[] {"xshred " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
