package dev.xshred.pipeline.input;

import dev.xshred.database.stored.TemporaryFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ChecksumInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/** The files in a zip or tar archive, in the archive's order. Nothing is ever written under their names. */
sealed interface Archive extends Closeable {
    /** @param content may be opened once, before the next entry is asked for */
    record Entry(String path, IOSupplier<InputStream> content) {}

    /** Null after the last. */
    @Nullable
    Entry next() throws IOException;

    static boolean begins(byte[] start) {
        return ZipArchiveInputStream.matches(start, start.length) || TarArchiveInputStream.matches(start, start.length);
    }

    /**
     * Takes ownership of the stream.
     *
     * @param file the file that the stream reads unchanged, or null. A zip needs random access, so without a file it is
     *     copied to a temporary one
     */
    static Archive open(Unpacking.Plain archive, @Nullable Path file) throws IOException {
        if (!ZipArchiveInputStream.matches(archive.start(), archive.start().length)) {
            return new Tar(archive.in());
        }
        try (InputStream in = archive.in()) {
            // Only the directory at a zip's end says for certain what it holds.
            return new Zip(file != null ? FileChannel.open(file) : TemporaryFile.copyOf(in));
        }
    }

    /** Makes an entry's name a relative path, by removing any leading "/" and "./". */
    private static String below(String name) {
        return name.replaceFirst("^(\\.?/)+", "");
    }

    final class Zip implements Archive {
        private final ZipFile zip;
        private final Iterator<ZipArchiveEntry> entries;

        Zip(FileChannel file) throws IOException {
            try {
                this.zip = ZipFile.builder().setSeekableByteChannel(file).get();
            } catch (IOException e) {
                file.close();
                throw new IOException("it starts as a zip archive does, and is damaged or cut off", e);
            }
            this.entries = zip.getEntries().asIterator();
        }

        @Override
        public @Nullable Entry next() {
            while (entries.hasNext()) {
                ZipArchiveEntry entry = entries.next();
                if (!entry.isDirectory() && !entry.isUnixSymlink()) {
                    return new Entry(below(entry.getName()), () -> checked(entry));
                }
            }
            return null;
        }

        /** The library does not compare the checksum, and a flipped bit would change a value. */
        private InputStream checked(ZipArchiveEntry entry) throws IOException {
            return ChecksumInputStream.builder()
                    .setInputStream(zip.getInputStream(entry))
                    .setChecksum(new CRC32())
                    .setExpectedChecksumValue(entry.getCrc())
                    .setCountThreshold(entry.getSize())
                    .get();
        }

        @Override
        public void close() throws IOException {
            zip.close();
        }
    }

    final class Tar implements Archive {
        private final InputStream in;
        private final TarArchiveInputStream tar;

        Tar(InputStream in) {
            this.in = in;
            this.tar = new TarArchiveInputStream(in, StandardCharsets.UTF_8.name()) {
                private boolean sawEnd;

                /** The library does not notice an archive that is truncated between two files. */
                @Override
                protected byte @Nullable [] readRecord() throws IOException {
                    byte[] record = super.readRecord();
                    if (record == null && !sawEnd) {
                        throw new EOFException();
                    }
                    sawEnd = isEOFRecord(record);
                    return record;
                }
            };
        }

        @Override
        public @Nullable Entry next() throws IOException {
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                if (!entry.isCheckSumOK()) {
                    throw new IOException("a header of the tar archive is damaged");
                }
                // A hard link has no content of its own: it repeats an earlier file.
                if (entry.isFile() && !entry.isLink() && !entry.isSymbolicLink()) {
                    return new Entry(below(entry.getName()), () -> CloseShieldInputStream.wrap(tar));
                }
            }
            // A compressed archive has its checksum at the very end, and a second archive there must not go unnoticed.
            for (int next = in.read(); next >= 0; next = in.read()) {
                if (next != 0) {
                    throw new IOException("more data follows the end of the tar archive");
                }
            }
            return null;
        }

        @Override
        public void close() throws IOException {
            tar.close();
        }
    }
}
