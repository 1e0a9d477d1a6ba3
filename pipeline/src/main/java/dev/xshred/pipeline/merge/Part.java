package dev.xshred.pipeline.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Comparator;

/**
 * One record on its way into the document of its key.
 *
 * @param input its input's place in the merge
 * @param number its place among all records, which keeps those of one key in their order
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared by its content.
record Part(String key, int input, long number, byte[] markup) {
    static final Comparator<Part> IN_ORDER = Comparator.comparing(Part::key).thenComparingLong(Part::number);

    private static final int OBJECT_BYTES = 128;

    int heapBytes() {
        return OBJECT_BYTES + Character.BYTES * key.length() + markup.length;
    }

    void writeTo(DataOutputStream out) throws IOException {
        byte[] keyBytes = key.getBytes(UTF_8);
        out.writeInt(keyBytes.length);
        out.write(keyBytes);
        out.writeInt(input);
        out.writeLong(number);
        out.writeInt(markup.length);
        out.write(markup);
    }

    static Part readFrom(DataInputStream in) throws IOException {
        return new Part(new String(bytes(in), UTF_8), in.readInt(), in.readLong(), bytes(in));
    }

    private static byte[] bytes(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
