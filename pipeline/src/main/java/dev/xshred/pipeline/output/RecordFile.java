package dev.xshred.pipeline.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.database.stored.TemporaryFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.jspecify.annotations.Nullable;

/** Documents inside one root element. The end tag comes only once all are there. */
public final class RecordFile implements Output {
    /** Renames or posts the finished file, and returns 1 if a server refused it, otherwise 0. */
    private final IOSupplier<Long> delivery;

    private final OutputStream out;
    private final Closeable cleanUp;
    private final @Nullable String root;

    private RecordFile(
            OutputStream out, String prolog, @Nullable String root, IOSupplier<Long> delivery, Closeable cleanUp)
            throws IOException {
        this.out = out;
        this.root = root;
        this.delivery = delivery;
        this.cleanUp = cleanUp;
        out.write((prolog + (root == null ? "" : "<" + root + ">\n")).getBytes(UTF_8));
    }

    public static Opener toStream(OutputStream stream, Packing packing) {
        return (prolog, root) -> {
            OutputStream out = packing.around(CloseShieldOutputStream.wrap(stream));
            return new RecordFile(out, prolog, root, () -> 0L, out);
        };
    }

    public static Opener toFile(Path path, Packing packing) {
        return (prolog, root) -> {
            OutputFile file = new OutputFile(path, packing);
            return new RecordFile(
                    file.out(),
                    prolog,
                    root,
                    () -> {
                        file.finish();
                        return 0L;
                    },
                    file::close);
        };
    }

    /** The file waits on disk, since a request may have to be repeated. */
    public static Opener toServer(Poster poster, Packing packing) {
        return (prolog, root) -> {
            FileChannel file = TemporaryFile.open();
            OutputStream out = packing.around(CloseShieldOutputStream.wrap(Channels.newOutputStream(file)));
            IOSupplier<InputStream> content =
                    () -> CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0)));
            return new RecordFile(
                    out,
                    prolog,
                    root,
                    () -> poster.post(String.valueOf(root), content, file.size(), packing) ? 0L : 1L,
                    file);
        };
    }

    @Override
    public void write(String key, byte[] element) throws IOException {
        out.write(element);
        out.write('\n');
    }

    @Override
    public long finish() throws IOException {
        out.write((root == null ? "" : "</" + root + ">\n").getBytes(UTF_8));
        out.close();
        return delivery.get();
    }

    @Override
    public void close() throws IOException {
        cleanUp.close();
    }
}
