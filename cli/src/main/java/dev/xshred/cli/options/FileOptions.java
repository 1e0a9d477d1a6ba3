package dev.xshred.cli.options;

import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.input.FileSelection;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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
            description = "Files (gzip too), folders of *.xml and *.xml.gz files, or - for standard input.")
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
            description = "Cut each file into one document for each element at this path, such as /orders/order.")
    private @Nullable String split;

    public FileOptions(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The first argument, if that is a JSON file. It then no longer counts as a document. */
    public Optional<Path> takePipelineFile() {
        Optional<Path> file = paths.stream()
                .limit(1)
                .filter(path -> path.toString().toLowerCase(Locale.ROOT).endsWith(".json"))
                .findFirst();
        paths = paths.subList(file.isPresent() ? 1 : 0, paths.size());
        return file;
    }

    /** For a command whose first argument is something else. */
    public void dropFirst() {
        paths = paths.subList(Math.min(1, paths.size()), paths.size());
    }

    public boolean isGiven() {
        return selection().isGiven();
    }

    public FileSelection selection() {
        return new FileSelection(paths, include.names(), list, split, terminal.in(), terminal.err()::println);
    }
}
