package dev.xshred.cli;

import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.api.Subcommand;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Runs a command that a jar on the class path adds, with its arguments as they were typed. */
final class AddedCommand implements Callable<Integer> {
    private final Subcommand command;
    private final Terminal terminal;
    private final List<String> arguments = new ArrayList<>();

    private AddedCommand(Subcommand command, Terminal terminal) {
        this.command = command;
        this.terminal = terminal;
    }

    static void addAllTo(CommandLine xshred, Terminal terminal) {
        for (Subcommand command : ServiceLoader.load(Subcommand.class)) {
            if (!xshred.getSubcommands().containsKey(command.name())) {
                xshred.addSubcommand(command.name(), new AddedCommand(command, terminal).spec());
            }
        }
    }

    private CommandSpec spec() {
        CommandSpec spec = CommandSpec.wrapWithoutInspection(this).preprocessor((typed, ofCommand, option, info) -> {
            while (!typed.isEmpty()) {
                arguments.add(typed.pop());
            }
            return true;
        });
        spec.usageMessage().description(command.description().replace("%", "%%"));
        return spec;
    }

    @Override
    public Integer call() throws IOException {
        return command.run(List.copyOf(arguments), terminal.in(), terminal.out(), terminal.err());
    }
}
