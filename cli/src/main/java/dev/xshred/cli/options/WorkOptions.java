package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.pipeline.input.Capacity;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How much of the machine a command may use. */
public final class WorkOptions {
    private static final long MEBIBYTE = 1 << 20;
    private static final long USUAL_BYTES = 256 * MEBIBYTE;
    private static final int MOST_WORKERS = 1024;

    @Option(
            names = "--workers",
            paramLabel = "N",
            order = 800,
            description = "Threads that shred. Default: one per processor.")
    private int workers = Runtime.getRuntime().availableProcessors();

    @Option(
            names = "--memory",
            paramLabel = "MB",
            order = 801,
            description = "The most memory for queued documents and rows. Default: 256, or a quarter of the heap.")
    private @Nullable Integer megabytes;

    public Capacity capacity() {
        return new Capacity(workers(), memoryBytes());
    }

    private int workers() {
        if (workers < 1 || workers > MOST_WORKERS) {
            throw new CommandException("--workers must be from 1 to " + MOST_WORKERS + ".");
        }
        return workers;
    }

    private long memoryBytes() {
        long heap = Runtime.getRuntime().maxMemory();
        if (megabytes == null) {
            return Math.min(USUAL_BYTES, heap / 4);
        }
        if (megabytes < 1 || megabytes * MEBIBYTE > heap / 2) {
            throw new CommandException("--memory must be from 1 to " + heap / 2 / MEBIBYTE
                    + ", which is half of the heap. XSHRED_OPTS=-Xmx4g sets the heap.");
        }
        return megabytes * MEBIBYTE;
    }
}
