package dev.xshred.cli;

import dev.xshred.database.schema.Definition;
import dev.xshred.pipeline.Passwords;
import java.io.PrintWriter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** How much of xshred's own log reaches standard error. Libraries stay silent: their logs quote values and URLs. */
enum LogLevel {
    ERROR,
    WARN,
    /** As Python spells it. */
    WARNING,
    INFO,
    DEBUG;

    // Held here because the log manager forgets the level of a logger that nobody refers to.
    private static final Logger XSHRED = Logger.getLogger("dev.xshred");

    private static final Logger DEFINITIONS = Logger.getLogger(Definition.LOGGER);

    void apply(PrintWriter err) {
        LogManager.getLogManager().reset();
        Logger.getLogger("").setLevel(Level.OFF);
        XSHRED.setLevel(
                switch (this) {
                    case ERROR -> Level.SEVERE;
                    case WARN, WARNING -> Level.WARNING;
                    case INFO -> Level.INFO;
                    case DEBUG -> Level.FINE;
                });
        DEFINITIONS.setLevel(Level.INFO);
        XSHRED.addHandler(new LineHandler(err));
    }

    private static final class LineHandler extends Handler {
        private final PrintWriter err;

        LineHandler(PrintWriter err) {
            this.err = err;
        }

        @Override
        public void publish(LogRecord entry) {
            String prefix = entry.getLevel().intValue() >= Level.WARNING.intValue() ? "warning: " : "";
            err.println(prefix + Passwords.hide(entry.getMessage()));
            if (entry.getThrown() != null && XSHRED.isLoggable(Level.FINE)) {
                for (Throwable cause = entry.getThrown(); cause != null; cause = cause.getCause()) {
                    // Only the frames: a driver's message may quote a document's values.
                    err.println(cause.getClass().getName());
                    for (StackTraceElement frame : cause.getStackTrace()) {
                        err.println("    at " + frame);
                    }
                }
            }
        }

        @Override
        public void flush() {
            err.flush();
        }

        @Override
        public void close() {}
    }
}
