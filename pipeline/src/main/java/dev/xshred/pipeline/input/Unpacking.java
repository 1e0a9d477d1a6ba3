package dev.xshred.pipeline.input;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ProxyInputStream;

/** Decompresses one file or value and everything nested in it, and guards against decompression bombs. */
final class Unpacking {
    /** Enough to detect any supported format. */
    static final int START_BYTES = 512;

    private static final long FREE_BYTES = 256L << 20;

    /** Above the most that gzip can reach. */
    private static final int MOST_RATIO = 1_100;

    private static final int MOST_LAYERS = 8;
    private static final int BUFFER = 64 * 1024;

    /** A stream that is not compressed, and how it starts. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Plain(InputStream in, byte[] start, boolean wasCompressed) {}

    private final LongSupplier packedBytes;
    private long unpackedBytes;

    /** @param packedBytes the size of the file or, for a pipe, what has been read of it */
    Unpacking(LongSupplier packedBytes) {
        this.packedBytes = packedBytes;
    }

    static boolean isPacked(byte[] start) {
        return Compression.of(start).isPresent() || Archive.begins(start);
    }

    /** Closes the stream if it fails. */
    Plain decompressed(InputStream raw) throws IOException {
        InputStream in = raw;
        try {
            for (int layers = 0; layers < MOST_LAYERS; layers++) {
                in = new BufferedInputStream(in, BUFFER);
                in.mark(START_BYTES);
                byte[] start = in.readNBytes(START_BYTES);
                in.reset();
                Optional<Compression> compression = Compression.of(start);
                if (compression.isEmpty()) {
                    return new Plain(in, start, layers > 0);
                }
                in = counted(compression.get().open(in));
            }
            throw tooDeep();
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    static void requireDepth(int archivesAround) throws IOException {
        if (archivesAround >= MOST_LAYERS) {
            throw tooDeep();
        }
    }

    private static IOException tooDeep() {
        return new IOException("it has more than " + MOST_LAYERS + " nested layers of compression or archives");
    }

    InputStream counted(InputStream unpacked) {
        return new ProxyInputStream(unpacked) {
            @Override
            protected void afterRead(int count) throws IOException {
                unpackedBytes += Math.max(0, count);
                if (isPastLimit()) {
                    throw new IOException("it unpacks to more than " + MOST_RATIO
                            + " times its size, which is the limit; if you trust it, unpack it first");
                }
            }

            /** So that what is skipped counts too. */
            @Override
            public long skip(long bytes) throws IOException {
                return IOUtils.skip(this, bytes);
            }

            /** A buffer reads ahead while this is positive, and would meet damage before it has handed on the good bytes. */
            @Override
            public int available() {
                return 0;
            }
        };
    }

    boolean isPastLimit() {
        return unpackedBytes > FREE_BYTES + MOST_RATIO * packedBytes.getAsLong();
    }
}
