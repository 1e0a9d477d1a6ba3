package dev.xshred.pipeline.input;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.pipeline.split.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Reads files as documents: plain, compressed or in archives, and whole or cut into records. */
final class FileInputs extends Unpacked {
    private final Streams streams;
    private final Measure total;
    private final InputStream standardInput;
    private final AtomicLong bytesRead = new AtomicLong();

    FileInputs(FileSelection files, Streams streams, Splitter.@Nullable Setup splitting, Limits limits) {
        super(new Contents.Rules(files.names(), streams.passedOver(), splitting, limits), files.notes());
        this.streams = streams;
        this.total = new Measure(() -> files.isRepeatable() ? sizeOf(files.streams()) : 0);
        this.standardInput = files.standardInput();
    }

    private static long sizeOf(Streams files) throws IOException {
        long bytes = 0;
        try (files) {
            for (Streams.Named file = files.next(); file != null; file = files.next()) {
                bytes += file.path().toFile().length();
            }
        }
        return bytes;
    }

    @Override
    @Nullable
    Input begin() {
        Streams.Named file = streams.next();
        if (file == null) {
            return null;
        }
        Input whole = new Input(file.name(), new Document(file.key(), null), null, InputKind.FILE, null, Instant.now());
        boolean isPiped = file.path().equals(Streams.STANDARD_INPUT);
        long size = isPiped ? 0 : file.path().toFile().length();
        byte[] plain =
                rules.splitting() == null && size > 0 && size <= rules.limits().documentBytes()
                        ? plain(file.path())
                        : null;
        if (plain != null) {
            bytesRead.addAndGet(plain.length);
            return whole.with(Xml.of(plain));
        }
        long before = bytesRead.get();
        var item = new Contents.Item(
                whole,
                file.isInFolder() ? file.key() + "/" : "",
                size > 0 ? file.path() : null,
                () -> new Counted(isPiped ? standardInput : Files.newInputStream(file.path())));
        return enter(new Contents(item, () -> Math.max(size, bytesRead.get() - before), rules));
    }

    /** The fast path for a plain file. Null if it is compressed, is an archive or cannot be read. */
    private static byte @Nullable [] plain(Path file) {
        try {
            byte[] bytes = Files.readAllBytes(file);
            return Unpacking.isPacked(bytes) ? null : bytes;
        } catch (IOException reportedWhenItIsOpenedAgain) {
            return null;
        }
    }

    private final class Counted extends ProxyInputStream {
        Counted(InputStream in) {
            super(in);
        }

        @Override
        protected void afterRead(int count) {
            bytesRead.addAndGet(Math.max(0, count));
        }

        /** A channel's stream asks a named pipe for its position here, and fails. */
        @Override
        public int available() {
            return 0;
        }

        @Override
        public long skip(long bytes) throws IOException {
            return IOUtils.skip(this, bytes);
        }
    }

    @Override
    public OptionalDouble progress(long done) {
        return total.share(share(bytesRead.get(), done));
    }

    @Override
    public void close() {
        try (streams) {
            super.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
