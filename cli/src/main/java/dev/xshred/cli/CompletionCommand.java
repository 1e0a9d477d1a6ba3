package dev.xshred.cli;

import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import java.util.concurrent.Callable;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print the completion script for bash and zsh.",
        footer = "  source <(xshred completion)")
record CompletionCommand(Terminal terminal) implements Callable<Integer> {
    @Override
    public Integer call() {
        terminal.out().print(AutoComplete.bash("xshred", Xshred.commandLine(terminal)));
        return ExitStatus.OK;
    }
}
