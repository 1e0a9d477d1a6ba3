package dev.xshred.pipeline.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;

/** The ways in which one stream may be compressed. Each is known by its first bytes, with which no XML starts. */
enum Compression {
    GZIP,
    BZIP2,
    XZ,
    ZSTD;

    /** {@code xz -9} needs 65 MB. A header may ask for gigabytes. */
    private static final int MOST_XZ_KILOBYTES = 128 * 1024;

    static Optional<Compression> of(byte[] start) {
        return Stream.of(values())
                .filter(compression -> compression.begins(start))
                .findFirst();
    }

    private boolean begins(byte[] start) {
        return switch (this) {
            case GZIP -> GzipCompressorInputStream.matches(start, start.length);
            case BZIP2 ->
                BZip2CompressorInputStream.matches(start, start.length)
                        && start.length > 9
                        && (start[4] == '1' || start[4] == 0x17);
            case XZ -> XZCompressorInputStream.matches(start, start.length);
            case ZSTD -> ZstdUtils.matches(start, start.length);
        };
    }

    /**
     * Reads all concatenated streams. Parallel compressors write many, and stopping after the first would lose data
     * silently.
     */
    InputStream open(InputStream packed) throws IOException {
        return switch (this) {
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(packed)
                        .setDecompressConcatenated(true)
                        .get();
            case BZIP2 -> new BZip2CompressorInputStream(packed, true);
            case XZ ->
                XZCompressorInputStream.builder()
                        .setInputStream(packed)
                        .setDecompressConcatenated(true)
                        .setMemoryLimitKiB(MOST_XZ_KILOBYTES)
                        .get();
            case ZSTD -> new ZstdCompressorInputStream(packed);
        };
    }
}
