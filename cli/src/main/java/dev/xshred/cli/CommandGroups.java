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
import dev.xshred.cli.records.MergeCommand;
import dev.xshred.cli.records.SplitCommand;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The commands, by the task that they serve. */
final class CommandGroups {
    private record Group(String heading, List<Class<?>> commands) {}

    private static final int NAME_WIDTH = 14;

    private static final List<Group> GROUPS = List.of(
            new Group("Try it", List.of(DemoCommand.class)),
            new Group(
                    "Write a contract",
                    List.of(
                            InferCommand.class,
                            CheckCommand.class,
                            RowsCommand.class,
                            DdlCommand.class,
                            PlanCommand.class,
                            ImportCommand.class)),
            new Group("Load documents", List.of(LoadCommand.class, ProduceCommand.class)),
            new Group(
                    "Run a sync",
                    List.of(DeployCommand.class, MigrateCommand.class, ReplayCommand.class, RemoveCommand.class)),
            new Group(
                    "Watch it",
                    List.of(StatusCommand.class, DriftCommand.class, RejectsCommand.class, ShowCommand.class)),
            new Group("Repair and erase", List.of(RetryCommand.class, VerifyCommand.class, ForgetCommand.class)),
            new Group(
                    "Reshape XML",
                    List.of(SplitCommand.class, JoinCommand.class, MergeCommand.class, ExportCommand.class)),
            new Group("More", List.of(CompletionCommand.class, CommandLine.HelpCommand.class)));

    static final List<Class<?>> ALL =
            GROUPS.stream().flatMap(group -> group.commands().stream()).toList();

    private CommandGroups() {}

    static String nameOf(Class<?> command) {
        return command.getAnnotation(Command.class).name();
    }

    /** The help's list of commands. Those that a jar adds come last. */
    static String render(CommandLine.Help help) {
        Map<String, CommandLine.Help> rest = new LinkedHashMap<>(help.subcommands());

        StringBuilder text = new StringBuilder();
        for (Group group : GROUPS) {
            Map<String, CommandLine.Help> own = new LinkedHashMap<>();
            group.commands().stream()
                    .map(CommandGroups::nameOf)
                    .filter(rest::containsKey)
                    .forEach(name -> own.put(name, rest.remove(name)));
            text.append(section(group.heading(), own, help));
        }
        return text + section("Added", rest, help);
    }

    private static String section(String heading, Map<String, CommandLine.Help> commands, CommandLine.Help help) {
        var table = CommandLine.Help.TextTable.forColumns(
                help.colorScheme(),
                new CommandLine.Help.Column(NAME_WIDTH, 2, CommandLine.Help.Column.Overflow.SPAN),
                new CommandLine.Help.Column(
                        help.commandSpec().usageMessage().width() - NAME_WIDTH,
                        0,
                        CommandLine.Help.Column.Overflow.WRAP));
        table.indentWrappedLines = 0;
        commands.forEach((name, command) ->
                table.addRowValues(name, summary(command.commandSpec().usageMessage())));
        return commands.isEmpty() ? "" : help.createHeading("%n" + heading + ":%n") + table;
    }

    /** Picocli keeps these texts as format strings. */
    private static String summary(CommandLine.Model.UsageMessageSpec usage) {
        return Stream.concat(Stream.of(usage.header()), Stream.of(usage.description()))
                .findFirst()
                .orElse("")
                .formatted();
    }
}
