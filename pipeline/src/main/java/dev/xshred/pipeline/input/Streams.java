package dev.xshred.pipeline.input;

import dev.xshred.pipeline.PipelineException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The files that the arguments and a list of paths stand for, in order. */
final class Streams implements AutoCloseable {
    static final Path STANDARD_INPUT = Path.of("-");

    /** @param name see {@link Input#name} */
    record Named(Path path, String key, String name, boolean isInFolder) {}

    private final Iterator<Path> given;
    private final @Nullable BufferedReader list;
    private final FileNames names;
    private final PassedOver passedOver = new PassedOver();
    private final Set<String> earlierFiles = new HashSet<>();
    private final List<Path> earlierFolders = new ArrayList<>();
    private Iterator<Named> current = List.<Named>of().iterator();

    /** @param list a path on each line */
    Streams(List<Path> given, @Nullable InputStream list, FileNames names) {
        this.names = names;
        this.given = given.iterator();
        this.list = list == null ? null : lines(list);
    }

    /** Honours a byte order mark, since PowerShell writes such a list as UTF-16. */
    private static BufferedReader lines(InputStream list) {
        try {
            BOMInputStream text = BOMInputStream.builder()
                    .setInputStream(list)
                    .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                    .get();
            String charset = text.hasBOM() ? text.getBOMCharsetName() : StandardCharsets.UTF_8.name();
            return new BufferedReader(new InputStreamReader(text, charset));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Nullable
    Named next() {
        while (!current.hasNext()) {
            Stream<Named> files = given.hasNext() ? argument(given.next()) : listed();
            if (files == null) {
                return null;
            }
            current = files.iterator();
        }
        return current.next();
    }

    private Stream<Named> argument(Path path) {
        if (path.equals(STANDARD_INPUT)) {
            return Stream.of(new Named(path, "stdin", "stdin", false));
        }
        if (!Files.isDirectory(path)) {
            Named file = named(new DocumentFile(path, String.valueOf(path.getFileName())), earlierFolders, false);
            earlierFiles.add(file.key());
            return Stream.of(file);
        }
        List<Path> before = List.copyOf(earlierFolders);
        earlierFolders.add(path);
        return below(path).map(file -> named(file, before, true));
    }

    private Named named(DocumentFile file, List<Path> folders, boolean isInFolder) {
        boolean repeated = earlierFiles.contains(file.key())
                || folders.stream().anyMatch(folder -> Files.exists(folder.resolve(file.key())));
        return new Named(file.path(), file.key(), repeated ? file.path().toString() : file.key(), isInFolder);
    }

    /** A list may be too long to check for repeated names in memory, so each file is named by its whole path. */
    private @Nullable Stream<Named> listed() {
        String line = nextLine();
        if (line == null) {
            return null;
        }
        if (line.indexOf('\0') >= 0) {
            throw new PipelineException("--files-from takes one path a line, and this list has NUL characters.");
        }
        if (line.isBlank()) {
            return Stream.empty();
        }
        Path path = line.equals("-") ? Path.of("./-") : Path.of(line);
        Stream<DocumentFile> files = Files.isDirectory(path)
                ? below(path)
                : Stream.of(new DocumentFile(path, String.valueOf(path.getFileName())));
        return files.map(file -> new Named(
                file.path(), file.key(), file.path().toString(), !file.path().equals(path)));
    }

    private @Nullable String nextLine() {
        try {
            return list == null ? null : list.readLine();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Stream<DocumentFile> below(Path folder) {
        return StreamSupport.stream(new DocumentFiles(List.of(folder), names, passedOver).spliterator(), false);
    }

    /** Of the folders that have been listed so far. */
    PassedOver passedOver() {
        return passedOver;
    }

    @Override
    public void close() throws IOException {
        if (list != null) {
            list.close();
        }
    }
}
