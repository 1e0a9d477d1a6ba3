package dev.xshred.cli.terminal;

import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.input.ProgressListener;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Shows a long command's progress on standard error: one redrawn line on a terminal, and a line now and then in a log.
 */
public final class ProgressLine implements ProgressListener, AutoCloseable {
    private static final Duration WATCHED = Duration.ofMillis(500);
    private static final Duration LOGGED = Duration.ofSeconds(10);

    private final Terminal terminal;
    private final boolean quiet;
    private final long started = System.nanoTime();
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private int shown;

    /** @param quiet whether to show only the notes */
    public ProgressLine(Terminal terminal, boolean quiet) {
        this.terminal = terminal;
        this.quiet = quiet;
    }

    @Override
    public void follow(Inputs inputs, LongSupplier documents) {
        if (quiet) {
            return;
        }
        long period = (terminal.interactive() ? WATCHED : LOGGED).toMillis();
        // Early enough for the first line of a log, and late enough to spare a short run the measuring.
        var unusedMeasuring = clock.schedule(() -> inputs.progress(0), 2, TimeUnit.SECONDS);
        var unusedTicks = clock.scheduleAtFixedRate(
                () -> show(line(documents.getAsLong(), inputs.progress(documents.getAsLong()), elapsed())),
                period,
                period,
                TimeUnit.MILLISECONDS);
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - started);
    }

    static String line(long documents, OptionalDouble share, Duration elapsed) {
        long millis = Math.max(1, elapsed.toMillis());
        String line = String.format(Locale.ROOT, "%,d documents, %,d a second", documents, documents * 1000 / millis);
        double done = share.orElse(0);
        if (done == 0) {
            return line;
        }
        Duration left = Duration.ofMillis((long) (millis * (1 - done) / done));
        return String.format(
                Locale.ROOT,
                "%s, %d%%, %d:%02d:%02d left",
                line,
                (int) (done * 100),
                left.toHours(),
                left.toMinutesPart(),
                left.toSecondsPart());
    }

    private synchronized void show(String line) {
        if (clock.isShutdown()) {
            return;
        }
        if (terminal.interactive()) {
            erase();
            terminal.err().append(line).flush();
            shown = line.length();
        } else {
            terminal.err().println(line);
        }
    }

    /** Prints a line that stays. */
    @Override
    public synchronized void note(String line) {
        erase();
        terminal.err().println(line);
    }

    /** Makes room for a line on standard output. */
    public synchronized void erase() {
        if (shown > 0) {
            terminal.err().append('\r').append(" ".repeat(shown)).append('\r').flush();
            shown = 0;
        }
    }

    @Override
    public synchronized void close() {
        clock.shutdownNow();
        erase();
    }
}
