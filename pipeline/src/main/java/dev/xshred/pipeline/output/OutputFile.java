package dev.xshred.pipeline.output;

import dev.xshred.pipeline.PipelineException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A new file, written as NAME.part and renamed when complete, so that no reader sees a partial file. */
final class OutputFile implements AutoCloseable {

    private final Path path;
    private final Path unfinished;
    private final OutputStream out;

    OutputFile(Path path, Packing packing) throws IOException {
        if (Files.exists(path)) {
            throw new PipelineException(path + " exists already. Remove it, or give another --out.");
        }
        this.path = path;
        this.unfinished = path.resolveSibling(path.getFileName() + ".part");
        Files.createDirectories(path.toAbsolutePath().resolveSibling(""));
        this.out = packing.around(Files.newOutputStream(unfinished));
    }

    OutputStream out() {
        return out;
    }

    void finish() throws IOException {
        out.close();
        Files.move(unfinished, path);
    }

    @Override
    public void close() throws IOException {
        out.close();
        Files.deleteIfExists(unfinished);
    }
}
