package dev.xshred.pipeline.merge;

import com.fasterxml.sort.DataReader;
import com.fasterxml.sort.DataReaderFactory;
import com.fasterxml.sort.DataWriter;
import com.fasterxml.sort.DataWriterFactory;
import com.fasterxml.sort.IteratingSorter;
import com.fasterxml.sort.SortConfig;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Sorts any number of parts in bounded memory. The files lie in a folder that only their owner can read. */
final class DiskSort implements Closeable {
    private static final int BUFFER = 64 * 1024;

    private final Path folder = Files.createTempDirectory("xshred-merge");
    private final IteratingSorter<Part> sorter;

    DiskSort(long memoryBytes) throws IOException {
        // Cleans up after Ctrl-C. The JVM deletes in reverse order of registration, so the folder goes last.
        folder.toFile().deleteOnExit();
        SortConfig config = new SortConfig().withMaxMemoryUsage(memoryBytes).withTempFileProvider(() -> {
            File file = Files.createTempFile(folder, "run", "").toFile();
            file.deleteOnExit();
            return file;
        });
        this.sorter = new IteratingSorter<>(config, new Readers(), new Writers(), Part.IN_ORDER);
    }

    /** @param parts gives null after the last */
    Iterator<Part> sorted(IOSupplier<@Nullable Part> parts) throws IOException {
        return sorter.sort(new Reader(parts, () -> {}));
    }

    @Override
    public void close() throws IOException {
        sorter.close();
        PathUtils.deleteDirectory(folder);
    }

    private static final class Reader extends DataReader<Part> {
        private final IOSupplier<@Nullable Part> parts;
        private final Closeable source;

        Reader(IOSupplier<@Nullable Part> parts, Closeable source) {
            this.parts = parts;
            this.source = source;
        }

        @Override
        public @Nullable Part readNext() throws IOException {
            return parts.get();
        }

        @Override
        public int estimateSizeInBytes(Part part) {
            return part.heapBytes();
        }

        @Override
        public void close() throws IOException {
            source.close();
        }
    }

    /** Each file ends with a marker, so that a truncated one is an error and loses no records silently. */
    private static final class Readers extends DataReaderFactory<Part> {
        @Override
        public DataReader<Part> constructReader(InputStream file) {
            var in = new DataInputStream(new BufferedInputStream(file, BUFFER));
            return new Reader(() -> in.readBoolean() ? Part.readFrom(in) : null, in);
        }
    }

    private static final class Writers extends DataWriterFactory<Part> {
        @Override
        public DataWriter<Part> constructWriter(OutputStream file) {
            var out = new DataOutputStream(new BufferedOutputStream(file, BUFFER));
            return new DataWriter<>() {
                private boolean isClosed;

                @Override
                public void writeEntry(Part part) throws IOException {
                    out.writeBoolean(true);
                    part.writeTo(out);
                }

                @Override
                public void close() throws IOException {
                    if (!isClosed) {
                        isClosed = true;
                        try (out) {
                            out.writeBoolean(false);
                        }
                    }
                }
            };
        }
    }
}
