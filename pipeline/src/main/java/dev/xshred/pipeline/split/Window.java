package dev.xshred.pipeline.split;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A sliding buffer over a stream of any size. It keeps the bytes since {@link #hold}, up to a limit. Whatever moves
 * past the stream's end throws {@link EOFException}.
 */
final class Window {
    private static final int CHUNK = 64 * 1024;
    private static final int NONE = -1;
    private static final long ONES = 0x0101010101010101L;
    private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final InputStream in;
    private final int limit;
    private byte[] buffer = new byte[4 * CHUNK];
    private int position;
    private int end;
    private int heldFrom = NONE;
    private long dropped;
    private int counted;
    private long line = 1;

    Window(InputStream in, int limit) {
        this.in = in;
        this.limit = limit;
    }

    long offset() {
        return dropped + position;
    }

    long line() {
        countLines(position);
        return line;
    }

    private void countLines(int upTo) {
        for (; counted + Long.BYTES <= upTo; counted += Long.BYTES) {
            line += Long.bitCount(matches(counted, '\n'));
        }
        for (; counted < upTo; counted++) {
            line += buffer[counted] == '\n' ? 1 : 0;
        }
    }

    /** Compares eight bytes at once, and sets the top bit of each one that equals {@code wanted}. */
    private long matches(int at, char wanted) {
        long difference = (long) WORDS.get(buffer, at) ^ (ONES * wanted);
        return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
    }

    /** The byte that many places on, or -1 past the end. */
    int peek(int ahead) throws IOException {
        while (position + ahead >= end) {
            if (!fill()) {
                return -1;
            }
        }
        return buffer[position + ahead] & 0xFF;
    }

    int take() throws IOException {
        int next = peek(0);
        if (next < 0) {
            throw new EOFException();
        }
        position++;
        return next;
    }

    boolean has(int ahead, byte[] text) throws IOException {
        for (int i = 0; i < text.length; i++) {
            if (peek(ahead + i) != (text[i] & 0xFF)) {
                return false;
            }
        }
        return true;
    }

    /** Moves past the text if it comes next. */
    boolean takes(byte[] text) throws IOException {
        boolean there = has(0, text);
        position += there ? text.length : 0;
        return there;
    }

    /** Moves up to the next such byte. */
    void seek(char wanted) throws IOException {
        do {
            int at = position;
            for (; at + Long.BYTES <= end; at += Long.BYTES) {
                long found = matches(at, wanted);
                if (found != 0) {
                    position = at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
                    return;
                }
            }
            for (position = at; position < end; position++) {
                if (buffer[position] == wanted) {
                    return;
                }
            }
        } while (fill());
        throw new EOFException();
    }

    /** Moves past the next occurrence of ASCII text. */
    void pass(byte[] text) throws IOException {
        seek((char) text[0]);
        while (!takes(text)) {
            position++;
            seek((char) text[0]);
        }
    }

    /** Keeps the bytes from here on. */
    void hold() {
        heldFrom = position;
    }

    void release() {
        heldFrom = NONE;
    }

    /** How many bytes it holds; negative if {@link #hold} was not called, or they exceed the limit. */
    int heldBytes() {
        return heldFrom == NONE || position - heldFrom > limit ? NONE : position - heldFrom;
    }

    void copyHeld(int from, byte[] target, int at, int length) {
        System.arraycopy(buffer, heldFrom + from, target, at, length);
    }

    private boolean fill() throws IOException {
        if (heldBytes() < 0) {
            release();
        }
        if (buffer.length - end < CHUNK) {
            makeRoom();
        }
        int count = in.read(buffer, end, CHUNK);
        end += Math.max(0, count);
        return count >= 0;
    }

    private void makeRoom() {
        int keep = heldFrom == NONE ? position : heldFrom;
        countLines(keep);
        System.arraycopy(buffer, keep, buffer, 0, end - keep);
        dropped += keep;
        position -= keep;
        counted -= keep;
        end -= keep;
        heldFrom = heldFrom == NONE ? NONE : 0;
        long wanted = Math.max(end + (long) CHUNK, Math.min(2L * end, limit + 2L * CHUNK));
        if (buffer.length < wanted) {
            buffer = Arrays.copyOf(buffer, (int) Math.min(Integer.MAX_VALUE - Long.BYTES, wanted));
        }
    }
}
