package dev.xshred.transform;

import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.document.Xml;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Estimates the memory that a record needs in a sink, without parsing it. */
public final class RecordSize {
    /** The reader's buffers and the strings that it makes of JSON, or a text decoded from bytes. */
    private static final int DECODED_PER_BYTE = 2;

    private static final int DECODED_PER_JSON_BYTE = 5;

    /** Rows as maps of a converter, and again as rows. */
    private static final int ROWS_PER_BYTE = 10;

    private static final int FRAMING = 256;

    private RecordSize() {}

    /** Its bytes or characters, as they were fetched. */
    public static long fetched(ConnectRecord<?> record) {
        return FRAMING + (record.value() instanceof LazyRowSet lazy ? lazy.recordBytes() : of(record.value()));
    }

    /** An upper estimate of the heap that {@link RowSetFormat#read} takes for it, with its result. */
    public static long toRead(ConnectRecord<?> record) {
        return record.value() instanceof LazyRowSet lazy ? lazy.heapBytes() : ROWS_PER_BYTE * fetched(record);
    }

    static long toShred(@Nullable Object value, ContractSet contract, Limits limits) {
        long length = of(value, Xml::unpackedLength);
        boolean isJson = value instanceof byte[] bytes
                ? length > 0 && bytes[0] == '{'
                : value instanceof String text && text.startsWith("{");
        return length * (isJson ? DECODED_PER_JSON_BYTE : DECODED_PER_BYTE)
                + contract.heapBytes(limits, (int) Math.min(length, limits.documentBytes()));
    }

    static long of(@Nullable Object value) {
        return of(value, Xml::length);
    }

    private static long of(@Nullable Object value, ToIntFunction<Xml> measure) {
        if (value instanceof byte[] bytes) {
            return measure.applyAsInt(Xml.of(bytes));
        }
        if (value instanceof String text) {
            return text.length();
        }
        if (value instanceof ByteBuffer buffer) {
            return buffer.hasArray() && buffer.arrayOffset() == 0 && buffer.array().length == buffer.remaining()
                    ? of(buffer.array(), measure)
                    : buffer.remaining();
        }
        if (value instanceof LazyRowSet lazy) {
            return lazy.recordBytes();
        }
        long size = Long.BYTES;
        if (value instanceof Struct struct) {
            for (Field field : struct.schema().fields()) {
                size += of(struct.getWithoutDefault(field.name()), measure);
            }
        } else if (value instanceof Map<?, ?> map) {
            size += of(map.values(), measure);
        } else if (value instanceof Collection<?> items) {
            for (Object item : items) {
                size += of(item, measure);
            }
        }
        return size;
    }
}
