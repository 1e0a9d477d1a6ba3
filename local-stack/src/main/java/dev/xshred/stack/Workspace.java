package dev.xshred.stack;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** A private temporary folder and the processes that run in it. Both are gone when this JVM ends, however it ends. */
final class Workspace implements AutoCloseable {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final Path folder;
    private final Process janitor;
    private final PrintWriter toJanitor;
    private final Thread onExit = new Thread(this::cleanUp, "xshred-clean-up");
    private final List<Process> processes = new ArrayList<>();
    private Runnable beforeCleanUp = () -> {};
    private boolean closed;

    Workspace(String name) {
        // Ctrl-C kills the janitor too, so register the hook before creating the folder. The hook waits for this lock.
        synchronized (this) {
            Runtime.getRuntime().addShutdownHook(onExit);
            try {
                folder = Files.createTempDirectory("xshred-" + name + "-");
            } catch (IOException e) {
                closed = true;
                throw new UncheckedIOException(e);
            }
            janitor = startJanitor(folder);
            toJanitor = new PrintWriter(janitor.getOutputStream(), true, US_ASCII);
        }
    }

    private static Process startJanitor(Path folder) {
        try {
            Path classes = Path.of(Janitor.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
            return new ProcessBuilder(
                            JAVA,
                            "-Xint",
                            "-Xmx32m",
                            "-XX:+UseSerialGC",
                            "-XX:-UsePerfData",
                            "-cp",
                            classes.toString(),
                            Janitor.class.getName(),
                            folder.toString())
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    Path folder() {
        return folder;
    }

    /** Sets a gentler way to stop, which is tried before the processes are killed. */
    synchronized void beforeCleanUp(Runnable stop) {
        beforeCleanUp = stop;
    }

    /** Starts a process in the folder, with its output appended to {@code log}. */
    synchronized Process start(ProcessBuilder command, Path log) {
        requireOpen();
        try {
            Process process = command.directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(log.toFile()))
                    .start();
            processes.add(process);
            toJanitor.println(process.pid());
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    interface Filling {
        void run() throws IOException;
    }

    /**
     * Runs code that creates files in the folder. It excludes the clean-up, since it would otherwise re-create the
     * deleted folder.
     */
    synchronized void fill(Filling filling) throws IOException {
        requireOpen();
        filling.run();
    }

    private void requireOpen() {
        if (closed) {
            throw new StackException("stopped.");
        }
    }

    synchronized Path write(String name, String content) {
        requireOpen();
        try {
            return Files.writeString(folder.resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        cleanUp();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException alreadyShuttingDown) {
            // The hook finds nothing left to do.
        }
    }

    private synchronized void cleanUp() {
        if (closed) {
            return;
        }
        try {
            beforeCleanUp.run();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(Workspace.class).debug("A server did not stop when asked, and is killed", e);
        }
        closed = true;
        for (Process process : processes) {
            if (process.isAlive()) {
                Janitor.killTree(process.toHandle());
                process.onExit().join();
            }
        }
        if (!Janitor.delete(folder)) {
            LoggerFactory.getLogger(Workspace.class).warn("Could not delete {}", folder);
        }
        // Null if it could not be started.
        if (janitor != null) {
            janitor.destroyForcibly().onExit().join();
        }
    }
}
