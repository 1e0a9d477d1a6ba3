package dev.xshred.transform;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * An upper bound on what JsonConverter, the wordiest converter, writes for a value. A source needs it beforehand: a
 * record that the producer refuses stops the task, and stops it again after every restart.
 */
public final class JsonSize {
    /** Room for what a record and its batch hold beside the key, the value and our header. */
    public static final int FRAMING_BYTES = 1024;

    /** The size reported for a value that JsonConverter would write but could not read back. */
    public static final long UNREADABLE = Integer.MAX_VALUE + 1L;

    private static final int LONGEST_READABLE_STRING = 20_000_000;
    private static final int SCALAR = 32;
    private static final int SCHEMA = 96;

    private JsonSize() {}

    public static long of(Schema schema, @Nullable Object value) {
        return SCALAR + ofSchema(schema) + ofValue(value);
    }

    private static long ofSchema(Schema schema) {
        long size = SCHEMA + ofValue(schema.name()) + ofValue(schema.parameters());
        if (schema.type() == Schema.Type.STRUCT) {
            for (Field field : schema.fields()) {
                size += ofValue(field.name()) + ofSchema(field.schema());
            }
        } else if (schema.type() == Schema.Type.ARRAY || schema.type() == Schema.Type.MAP) {
            size += SCHEMA + ofSchema(schema.valueSchema());
        }
        return size;
    }

    private static long ofValue(@Nullable Object value) {
        long size = 3;
        if (value instanceof String text) {
            size += ofText(text);
        } else if (value instanceof byte[] bytes) {
            long base64 = (bytes.length + 2L) / 3 * 4;
            size += base64 > LONGEST_READABLE_STRING ? UNREADABLE : base64;
        } else if (value instanceof Struct struct) {
            for (Field field : struct.schema().fields()) {
                size += ofValue(field.name()) + ofValue(struct.get(field));
            }
        } else if (value instanceof List<?> list) {
            size += list.stream().mapToLong(JsonSize::ofValue).sum();
        } else if (value instanceof Map<?, ?> map) {
            size += ofValue(map.keySet().stream().toList())
                    + ofValue(map.values().stream().toList());
        } else {
            size += Objects.toString(value).length() * 2L;
        }
        return size;
    }

    private static long ofText(String text) {
        if (text.length() > LONGEST_READABLE_STRING) {
            return UNREADABLE;
        }
        long size = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t') {
                size += 2;
            } else if (c < ' ' || Character.isSurrogate(c)) {
                size += 6;
            } else {
                size += c < 0x80 ? 1 : c < 0x800 ? 2 : 3;
            }
        }
        return size;
    }
}
