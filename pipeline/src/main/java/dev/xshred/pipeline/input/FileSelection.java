package dev.xshred.pipeline.input;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.xml.Decoding;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.split.Splitter;
import dev.xshred.pipeline.split.Splitting;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The files to read, and how they are cut into documents.
 *
 * @param paths files, folders, or {@code -} for standard input
 * @param list a file with a further path on each line
 * @param notes is told at the end which files were skipped because of their names
 */
public record FileSelection(
        List<Path> paths,
        FileNames names,
        @Nullable Path list,
        @Nullable Splitting splitting,
        InputStream standardInput,
        Consumer<String> notes)
        implements FileSource {
    public boolean isGiven() {
        return !paths.isEmpty() || list != null;
    }

    @Override
    public boolean isRepeatable() {
        return !paths.contains(Streams.STANDARD_INPUT)
                && (list == null || (!list.equals(Streams.STANDARD_INPUT) && Files.isRegularFile(list)));
    }

    /** The arguments, and the list if there is one. */
    @Override
    public List<String> describe() {
        List<String> given = new ArrayList<>(paths.stream().map(Path::toString).toList());
        if (list != null) {
            given.add("the paths in " + list);
        }
        return given;
    }

    /** Refuses an argument that does not exist before anything is read. */
    @Override
    public Inputs open(Limits limits, Decoding decoding) {
        if (!isGiven()) {
            throw new PipelineException("name some files or folders, or - for standard input.");
        }
        boolean listIsPiped = Streams.STANDARD_INPUT.equals(list);
        int piped = Collections.frequency(paths, Streams.STANDARD_INPUT) + (listIsPiped ? 1 : 0);
        if (piped > 1) {
            throw new PipelineException("standard input can be read only once.");
        }
        DocumentFiles.check(
                paths.stream()
                        .filter(path -> !path.equals(Streams.STANDARD_INPUT))
                        .toList(),
                names);
        return new FileInputs(
                this, streams(), splitting == null ? null : new Splitter.Setup(splitting, decoding, limits), limits);
    }

    /** Refuses an output folder inside an input folder, where the command would read its own output. */
    public void refuseFolderAround(Path output) {
        for (Path path : paths) {
            if (output.toAbsolutePath()
                    .normalize()
                    .startsWith(path.toAbsolutePath().normalize())) {
                throw new PipelineException(
                        "--out lies in " + path + ", which is being read. Give a folder outside it.");
            }
        }
    }

    Streams streams() {
        try {
            InputStream lines = list == null
                    ? null
                    : list.equals(Streams.STANDARD_INPUT) ? standardInput : Files.newInputStream(list);
            return new Streams(paths, lines, names);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
