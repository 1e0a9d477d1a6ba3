package dev.xshred.cli;

import dev.xshred.cli.options.Omits;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IFactory;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.UsageMessageSpec;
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
        exitCodeList = {"0:success", "1:some documents rejected or different", "2:could not run"})
public final class Xshred {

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

    /** Only the named command, since setting up all of them would take a fifth of a short command's time. */
    private static List<Class<?>> commandsFor(String... arguments) {
        List<Class<?>> named = CommandGroups.ALL.stream()
                .filter(command -> arguments.length > 0
                        && command != CommandLine.HelpCommand.class
                        && CommandGroups.nameOf(command).equals(arguments[0]))
                .toList();
        return named.isEmpty() ? CommandGroups.ALL : named;
    }

    static CommandLine commandLine(Terminal terminal) {
        return commandLine(terminal, CommandGroups.ALL);
    }

    private static CommandLine commandLine(Terminal terminal, List<Class<?>> commands) {
        Xshred root = new Xshred();
        ErrorReport errors = new ErrorReport(terminal.err());
        CommandLine line = new CommandLine(root, new Commands(terminal));
        commands.forEach(command -> add(command, line));
        if (commands.size() > 1) {
            AddedCommand.addAllTo(line, terminal);
        }
        line.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING, help -> "");
        line.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, CommandGroups::render);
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

    private static void add(Class<?> command, CommandLine xshred) {
        CommandLine line = new CommandLine(command, xshred.getFactory());
        CommandSpec spec = line.getCommandSpec();
        Stream.ofNullable(command.getAnnotation(Omits.class))
                .flatMap(omits -> Stream.of(omits.value()))
                .flatMap(group -> group.options().stream())
                .forEach(option -> spec.remove(spec.findOption(option)));
        xshred.addSubcommand(line);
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
