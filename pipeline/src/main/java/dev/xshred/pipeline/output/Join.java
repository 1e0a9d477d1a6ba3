package dev.xshred.pipeline.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.Finding;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.FileSelection;
import dev.xshred.pipeline.input.InOrder;
import dev.xshred.pipeline.input.Work;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.function.BiConsumer;

/** Combines documents into one record file. */
public final class Join {
    private final String root;
    private final Packing packing;
    private final Limits limits;
    private final Capacity capacity;
    private final BiConsumer<String, Finding> leftOut;

    /**
     * @param root the name of the element around them
     * @param leftOut is told the name and the fault of each document that cannot stand in the file
     */
    public Join(String root, Packing packing, Limits limits, Capacity capacity, BiConsumer<String, Finding> leftOut) {
        if (!Embedder.isName(root)) {
            throw new PipelineException("--root must be an element's name, without a prefix.");
        }
        this.root = root;
        this.packing = packing;
        this.limits = limits;
        this.capacity = capacity;
        this.leftOut = leftOut;
    }

    /** Closes the stream, and returns how many documents were left out. */
    public long toStream(FileSelection files, OutputStream stream) throws IOException {
        try (InOrder<Embedder.Element> records = read(files);
                OutputStream out = packing.around(stream)) {
            return write(records, out);
        }
    }

    /** Makes a new file, and returns how many documents were left out. */
    public long toFile(FileSelection files, Path file) throws IOException {
        try (InOrder<Embedder.Element> records = read(files);
                OutputFile out = new OutputFile(file, packing)) {
            long failed = write(records, out.out());
            out.finish();
            return failed;
        }
    }

    private InOrder<Embedder.Element> read(FileSelection files) {
        return capacity.inOrder(
                files.open(limits),
                new Work<>(
                        new Embedder(limits)::of,
                        limits::heapBytes,
                        element -> (long) Character.BYTES * element.markup().length()));
    }

    private long write(Iterable<Embedder.Element> records, OutputStream out) throws IOException {
        long failed = 0;
        out.write(("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<" + root + ">\n").getBytes(UTF_8));
        for (Embedder.Element record : records) {
            if (record.fault() == null) {
                out.write(record.markup().getBytes(UTF_8));
                out.write('\n');
            } else {
                leftOut.accept(record.name(), record.fault());
                failed++;
            }
        }
        out.write(("</" + root + ">\n").getBytes(UTF_8));
        return failed;
    }
}
