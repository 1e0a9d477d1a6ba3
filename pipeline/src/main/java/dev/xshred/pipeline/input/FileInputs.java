package dev.xshred.pipeline.input;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.xml.SafeParser;
import dev.xshred.pipeline.split.Piece;
import dev.xshred.pipeline.split.RecordPath;
import dev.xshred.pipeline.split.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Reads files as documents, whole or cut into records. */
public final class FileInputs implements Inputs {

    /** A document and, if it was cut from a file, what surrounded it there. */
    public record CutInput(Input input, Piece.@Nullable Surroundings surroundings) {}

    private final Streams streams;
    private final Measure total;
    private final InputStream standardInput;
    private final Consumer<String> notes;
    private final @Nullable RecordPath records;
    private final Limits limits;
    private final SafeParser parser;
    private final AtomicLong bytesRead = new AtomicLong();
    private final AtomicLong documentsRead = new AtomicLong();

    /** The record file that is being cut. */
    private record OpenFile(Streams.Named file, Instant readAt, InputStream in, Splitter splitter) {}

    private volatile @Nullable OpenFile open;

    /** Set at the end of the input, when the count of the files passed over is complete. */
    private final AtomicBoolean owesNotice = new AtomicBoolean();

    /** @param repeatable whether the files can be listed a second time, to add up their sizes */
    FileInputs(
            Supplier<Streams> files,
            boolean repeatable,
            InputStream standardInput,
            Consumer<String> notes,
            @Nullable RecordPath records,
            Limits limits) {
        this.streams = files.get();
        this.total = new Measure(() -> repeatable ? sizeOf(files.get()) : 0);
        this.standardInput = standardInput;
        this.notes = notes;
        this.records = records;
        this.limits = limits;
        this.parser = new SafeParser(limits);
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
    public @Nullable Input next() {
        CutInput cut = nextCut();
        return cut == null ? null : cut.input();
    }

    public @Nullable CutInput nextCut() {
        CutInput cut = readNext();
        documentsRead.addAndGet(cut == null ? 0 : 1);
        return cut;
    }

    private @Nullable CutInput readNext() {
        while (true) {
            OpenFile cutting = open;
            Piece piece = cutting == null ? null : cutting.splitter().next();
            if (cutting != null && piece != null) {
                return record(cutting, piece);
            }
            closeFile();
            Streams.Named file = streams.next();
            if (file == null) {
                owesNotice.set(!streams.passedOver().isEmpty());
                return null;
            }
            Instant readAt = Instant.now();
            try {
                if (records == null) {
                    return new CutInput(input(file, "", Xml.of(read(file)), null, readAt), null);
                }
                InputStream in = unpacked(file);
                open = new OpenFile(file, readAt, in, new Splitter(in, records, limits, parser));
            } catch (IOException e) {
                Finding refusal = Finding.of(FindingCode.UNREADABLE, "cannot read the file: " + reason(e));
                return new CutInput(input(file, records == null ? "" : "#1", null, refusal, readAt), null);
            }
        }
    }

    private static CutInput record(OpenFile from, Piece piece) {
        return new CutInput(
                input(from.file(), "#" + piece.number(), piece.xml(), piece.refusal(), from.readAt()),
                piece.surroundings());
    }

    private static Input input(
            Streams.Named file, String suffix, @Nullable Xml xml, @Nullable Finding refusal, Instant readAt) {
        return new Input(
                file.name() + suffix, new Document(file.key() + suffix, xml), refusal, InputKind.FILE, null, readAt);
    }

    private static String reason(IOException fault) {
        if (fault instanceof NoSuchFileException) {
            return "there is no such file";
        }
        if (fault instanceof AccessDeniedException) {
            return "permission denied";
        }
        return fault.getMessage() == null ? "it is cut off" : fault.getMessage();
    }

    /** Stops one byte past the limit, which is enough for the engine to refuse the document. */
    private byte[] read(Streams.Named file) throws IOException {
        int most = (int) Math.min(Integer.MAX_VALUE, limits.documentBytes() + 1L);
        long size = file.path().equals(Streams.STANDARD_INPUT)
                ? 0
                : file.path().toFile().length();
        // A plain file goes straight into an array of its size.
        byte[] whole = size > 0 && size < most ? Files.readAllBytes(file.path()) : null;
        if (whole != null && !GzipCompressorInputStream.matches(whole, whole.length)) {
            bytesRead.addAndGet(whole.length);
            return whole;
        }
        try (InputStream in = unpacked(file)) {
            return in.readNBytes(most);
        }
    }

    /** Gzip is known by its first bytes, since standard input has no name. No XML starts with them. */
    private InputStream unpacked(Streams.Named file) throws IOException {
        InputStream raw =
                file.path().equals(Streams.STANDARD_INPUT) ? standardInput : Files.newInputStream(file.path());
        try {
            var in = new PushbackInputStream(new Counted(raw), 2);
            byte[] first = in.readNBytes(2);
            in.unread(first);
            // Java's own stream ends without a word after the first of several members that come through a pipe.
            return GzipCompressorInputStream.matches(first, first.length)
                    ? GzipCompressorInputStream.builder()
                            .setInputStream(in)
                            .setDecompressConcatenated(true)
                            .get()
                    : in;
        } catch (IOException e) {
            raw.close();
            throw e;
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
    }

    @Override
    public OptionalDouble progress(long done) {
        return total.share((long) ((double) bytesRead.get() * done / Math.max(1, documentsRead.get())));
    }

    private void closeFile() {
        OpenFile cutting = open;
        open = null;
        try {
            if (cutting != null) {
                cutting.in().close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (owesNotice.getAndSet(false)) {
            notes.accept("Passed over " + streams.passedOver().describe());
        }
        try (streams) {
            closeFile();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
