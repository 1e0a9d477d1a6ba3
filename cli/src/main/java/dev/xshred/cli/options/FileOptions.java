package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.input.FileSelection;
import dev.xshred.pipeline.split.Splitting;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of every command that reads documents from files. */
public final class FileOptions {
    private final Terminal terminal;

    @Parameters(
            arity = "0..*",
            paramLabel = "PATH",
            description =
                    "Files, folders, zip and tar archives, or - for standard input. Any may be compressed with gzip, bzip2, xz or zstd.")
    private List<Path> paths = List.of();

    @Mixin
    private IncludeOption include = new IncludeOption();

    @Option(
            names = "--files-from",
            paramLabel = "FILE",
            description = "Also read the paths in this file, one a line; - for standard input.")
    private @Nullable Path list;

    @Option(
            names = "--split",
            paramLabel = "PATH",
            description =
                    "Cut each file, or each value of the column, into one document for each element at this path, such as /orders/order. '/*' gives each root.")
    private @Nullable String split;

    @Option(
            names = "--carry",
            paramLabel = "NAME=PATH",
            description =
                    "With --split: give each record this value from around it or before it, as $$source.NAME. May be repeated.")
    private List<String> carries = List.of();

    public FileOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    /** For a command whose first argument is something else. */
    public void dropFirst() {
        paths = paths.subList(Math.min(1, paths.size()), paths.size());
    }

    public boolean isGiven() {
        return !paths.isEmpty() || list != null;
    }

    /** Null if each file or value is one document. */
    public @Nullable Splitting splitting() {
        if (split == null && !carries.isEmpty()) {
            throw new CommandException("--carry gives values to the records that --split cuts. Give --split too.");
        }
        return split == null ? null : Splitting.parse(split, carries);
    }

    /** Drops the other carries, so that their values are reported as left behind. */
    public void carryOnly(Set<String> names) {
        carries = carries.stream()
                .filter(carry -> !carry.contains("=")
                        || names.contains(carry.substring(0, carry.indexOf('=')).strip()))
                .toList();
    }

    Consumer<String> notes() {
        return terminal.err()::println;
    }

    public FileSelection selection() {
        return new FileSelection(paths, include.names(), list, splitting(), terminal.in(), notes());
    }
}
