package dev.xshred.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A server in a child process. It keeps its files and its port when it is killed and started again. */
public final class Server {
    private static final Duration START_LIMIT = Duration.ofMinutes(3);
    private static final long PAUSE_MILLIS = 100;
    private static final Pattern TROUBLE = Pattern.compile("WARN|ERROR|FATAL|Error\\b|error:|Exception:");

    private final String name;
    private final Workspace workspace;
    private final ProcessBuilder command;
    private final BooleanSupplier ready;
    private final Path log;
    private volatile @Nullable Process process;

    Server(String name, Workspace workspace, ProcessBuilder command, BooleanSupplier ready) {
        this.name = name;
        this.workspace = workspace;
        this.command = command;
        this.ready = ready;
        this.log = workspace.folder().resolve(name + ".log");
    }

    /** Starts the server unless it is running, and waits until it answers. */
    public void start() {
        launch();
        awaitReady();
    }

    /** Kills the server and its children, with no chance to finish anything. */
    public void kill() {
        Process running = process;
        if (running != null && running.isAlive()) {
            List<ProcessHandle> children = running.descendants().toList();
            Janitor.killTree(running.toHandle());
            running.onExit().join();
            // PostgreSQL does not start again while one of them is still dying.
            children.forEach(child -> child.onExit().join());
        }
    }

    /** Like {@link #pause}, this needs a Unix {@code kill}. */
    public void restart() {
        // Freeze it first, so that it cannot fork a child that the kill misses, which would keep PostgreSQL from
        // restarting.
        pause();
        kill();
        start();
    }

    /** Freezes the server, as a long garbage collection would. This needs a Unix {@code kill}. */
    public void pause() {
        signal("STOP");
    }

    public void resume() {
        signal("CONT");
    }

    public boolean isAlive() {
        Process running = process;
        return running != null && running.isAlive();
    }

    public Path logFile() {
        return log;
    }

    /** Everything the server has written, in all its runs. */
    public String log() {
        try {
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The line of the log that most likely says what is wrong. */
    public String lastTrouble() {
        List<String> lines = Files.exists(log) ? log().lines().toList() : List.of();
        return lines.stream()
                .filter(TROUBLE.asPredicate())
                .reduce((earlier, later) -> later)
                .orElse(lines.isEmpty() ? "(nothing)" : lines.get(lines.size() - 1))
                .strip();
    }

    /** Throws, with the likeliest line of the log, if the server is no longer running. */
    public void requireAlive() {
        if (!isAlive()) {
            throw failure("has stopped");
        }
    }

    synchronized void launch() {
        if (!isAlive()) {
            process = workspace.start(command, log);
        }
    }

    void awaitReady() {
        long start = System.nanoTime();
        requireAlive();
        while (!ready.getAsBoolean()) {
            if (System.nanoTime() - start > START_LIMIT.toNanos()) {
                throw failure("did not answer within " + START_LIMIT.toMinutes() + " minutes");
            }
            try {
                Thread.sleep(PAUSE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new StackException("interrupted.");
            }
            requireAlive();
        }
    }

    /** Runs one of the server's tools to its end. */
    void runTool(ProcessBuilder tool) {
        if (workspace.start(tool, log).onExit().join().exitValue() != 0) {
            throw failure("could not be set up");
        }
    }

    private void signal(String signal) {
        Process running = process;
        if (running == null || !running.isAlive()) {
            throw failure("has stopped");
        }
        // The shell's own kill, since small systems lack the program.
        List<String> kill = new ArrayList<>(List.of("sh", "-c", "kill -s \"$0\" \"$@\"", signal));
        kill.add(Long.toString(running.pid()));
        running.descendants().forEach(child -> kill.add(Long.toString(child.pid())));
        workspace.start(new ProcessBuilder(kill), log).onExit().join();
    }

    private StackException failure(String what) {
        return new StackException("the local " + name + " " + what + ". Its log says:\n" + lastTrouble());
    }
}
