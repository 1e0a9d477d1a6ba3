package dev.xshred.cli;

import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.pipeline.Passwords;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever stopped a command into plain lines and status 2. */
record ErrorReport(PrintWriter err) implements IParameterExceptionHandler, IExecutionExceptionHandler {
    @Override
    public int handleParseException(ParameterException error, String[] arguments) {
        String command = error.getCommandLine().getCommandSpec().qualifiedName();
        err.println(command + ": " + Passwords.hide(firstLine(error)));
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getSuggestions().isEmpty()) {
            err.print("Did you mean " + unmatched.getSuggestions().get(0) + "? ");
        }
        err.println("See '" + command + " --help'.");
        return ExitStatus.COULD_NOT_RUN;
    }

    @Override
    public int handleExecutionException(Exception error, CommandLine command, ParseResult parsed) {
        Throwable cause = unwrap(error);
        boolean readerHasLeft = cause instanceof IOException && "Broken pipe".equals(cause.getMessage());
        if (!readerHasLeft && !isShuttingDown()) {
            err.println(command.getCommandSpec().qualifiedName() + ": " + Passwords.hide(describe(cause)));
            LoggerFactory.getLogger(ErrorReport.class).debug("The error came from:", error);
        }
        return ExitStatus.COULD_NOT_RUN;
    }

    /** After Ctrl-C, whatever fails does so because it is being stopped. */
    private static boolean isShuttingDown() {
        try {
            return Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
        } catch (IllegalStateException shuttingDown) {
            return true;
        }
    }

    private static Throwable unwrap(Throwable error) {
        boolean wrapper = error instanceof UncheckedIOException
                || error instanceof ExecutionException
                || error instanceof CompletionException;
        return wrapper && error.getCause() != null ? unwrap(error.getCause()) : error;
    }

    private static String describe(Throwable error) {
        if (error instanceof NoSuchFileException missing) {
            return missing.getFile() + ": no such file or folder";
        }
        if (error instanceof AccessDeniedException denied) {
            return denied.getFile() + ": permission denied";
        }
        if (error.getClass().getName().startsWith("dev.xshred.") && error.getMessage() != null) {
            return error.getMessage();
        }
        if (error instanceof IOException
                || error instanceof SQLException
                || error instanceof IllegalArgumentException) {
            return firstLine(error);
        }
        return firstLine(error) + " (" + error.getClass().getSimpleName() + "; --log-level debug shows where)";
    }

    private static String firstLine(Throwable error) {
        return Objects.requireNonNullElse(error.getMessage(), "")
                .lines()
                .findFirst()
                .orElse(error.getClass().getSimpleName());
    }
}
