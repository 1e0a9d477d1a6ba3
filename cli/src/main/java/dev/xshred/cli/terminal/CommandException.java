package dev.xshred.cli.terminal;

/** Ends a command with status 2. The message is all that the user sees, so it names the cause and the remedy. */
public class CommandException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public CommandException(String message) {
        super(message);
    }

    public CommandException(String message, Throwable cause) {
        super(message, cause);
    }
}
