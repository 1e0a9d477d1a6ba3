package dev.xshred.database.stored;

import dev.xshred.database.Batches;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Any number of keys, in a temporary file that does not outlive the process. Fill it, then read it. */
public final class Spool implements Iterable<String>, AutoCloseable {
    private final FileChannel file;
    private final DataOutputStream out;
    private long size;

    public Spool() {
        try {
            file = TemporaryFile.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }

    /** The next of the items, up to this many. */
    public static <T> List<T> take(Iterator<T> items, int most) {
        return Batches.take(items, most, Long.MAX_VALUE, item -> 0);
    }

    public void add(String key) {
        // Code units, since a key need not be valid Unicode.
        ByteBuffer units = ByteBuffer.allocate(key.length() * Character.BYTES);
        units.asCharBuffer().put(key);
        try {
            out.writeInt(units.capacity());
            out.write(units.array());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        size++;
    }

    public long size() {
        return size;
    }

    /** For work that starts again. */
    public void clear() {
        try {
            out.flush();
            file.truncate(0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        size = 0;
    }

    /** One at a time. */
    @Override
    public Iterator<String> iterator() {
        try {
            out.flush();
            return new Reading(new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private final class Reading implements Iterator<String> {
        private final DataInputStream in;
        private long read;

        Reading(DataInputStream in) {
            this.in = in;
        }

        @Override
        public boolean hasNext() {
            return read < size;
        }

        @Override
        public String next() {
            if (read++ >= size) {
                throw new NoSuchElementException();
            }
            try {
                return ByteBuffer.wrap(in.readNBytes(in.readInt()))
                        .asCharBuffer()
                        .toString();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
