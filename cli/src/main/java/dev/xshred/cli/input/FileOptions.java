package dev.xshred.cli.input;

import dev.xshred.cli.CommandException;
import dev.xshred.cli.Terminal;
import dev.xshred.cli.records.RecordPath;
import dev.xshred.engine.document.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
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
    private FileNames names = new FileNames();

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

    /** For a command that takes its paths in another way. */
    public FileOptions(Terminal terminal, List<Path> paths, FileNames names) {
        this(terminal);
        this.names = names;
        this.paths = paths;
    }

    public boolean isGiven() {
        return !paths.isEmpty() || list != null;
    }

    boolean choosesNames() {
        return names.isGiven();
    }

    /** Null if each file is one document. */
    public @Nullable String split() {
        return split;
    }

    /** The arguments, and the list if there is one. */
    public List<String> describe() {
        List<String> given = new ArrayList<>(paths.stream().map(Path::toString).toList());
        if (list != null) {
            given.add("the paths in " + list);
        }
        return given;
    }

    /** Refuses an argument that does not exist before anything is read. */
    public FileInputs open(Limits limits) {
        if (!isGiven()) {
            throw new CommandException("name some files or folders, or - for standard input.");
        }
        boolean listIsPiped = Streams.STANDARD_INPUT.equals(list);
        int piped = Collections.frequency(paths, Streams.STANDARD_INPUT) + (listIsPiped ? 1 : 0);
        if (piped > 1) {
            throw new CommandException("standard input can be read only once.");
        }
        DocumentFiles.check(
                paths.stream()
                        .filter(path -> !path.equals(Streams.STANDARD_INPUT))
                        .toList(),
                names);
        RecordPath records = split == null ? null : RecordPath.parse(split);
        boolean repeatable = piped == 0 && (list == null || Files.isRegularFile(list));
        return new FileInputs(this::streams, repeatable, terminal, records, limits);
    }

    /** A command that writes documents there would go on to read them. */
    public void refuseFolderAround(Path output) {
        for (Path path : paths) {
            if (output.toAbsolutePath()
                    .normalize()
                    .startsWith(path.toAbsolutePath().normalize())) {
                throw new CommandException(
                        "--out lies in " + path + ", which is being read. Give a folder outside it.");
            }
        }
    }

    private Streams streams() {
        try {
            InputStream lines = list == null
                    ? null
                    : list.equals(Streams.STANDARD_INPUT) ? terminal.in() : Files.newInputStream(list);
            return new Streams(paths, lines, names);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
