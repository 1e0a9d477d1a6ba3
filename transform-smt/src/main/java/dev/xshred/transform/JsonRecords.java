package dev.xshred.transform;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads what JsonConverter wrote, for a sink that takes keys and values as text or bytes. That is the safer way to read
 * Debezium's topics: JsonConverter itself fails on a string of more than 20 million characters, which would stop the
 * sink at that document for good, and it puts a column's default in place of a null.
 */
final class JsonRecords {
    /** Twice the tokens of the largest row set that fits a record. Parsing more could exhaust the heap. */
    private static final long MOST_TOKENS = 6_000_000;

    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxTokenCount(MOST_TOKENS)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private JsonRecords() {}

    /** The content of a JSON object, without the wrapping that carries its schema. Anything else is left as it is. */
    static @Nullable Object unwrap(@Nullable Object value) {
        Object parsed = parse(value);
        if (parsed instanceof Map<?, ?> map
                && map.size() == 2
                && map.containsKey("schema")
                && map.containsKey("payload")) {
            return typed(map.get("payload"), Fields.of(map.get("schema")));
        }
        return parsed;
    }

    private static @Nullable Object parse(@Nullable Object value) {
        try {
            if (value instanceof String text && text.startsWith("{")) {
                return JSON.readValue(text, Map.class);
            }
            return value instanceof byte[] bytes && bytes.length > 0 && bytes[0] == '{'
                    ? JSON.readValue(bytes, Map.class)
                    : value;
        } catch (JacksonException e) {
            // Not JSON after all: for example, a key that is a GUID in braces.
            return value;
        }
    }

    private static @Nullable Object typed(@Nullable Object value, @Nullable Fields schema) {
        if (value == null || schema == null) {
            return value;
        }
        try {
            return switch (schema.required("type", String.class)) {
                case "struct" -> new Described(new Fields.OfMap((Map<?, ?>) value), schema.list("fields"));
                case "bytes" ->
                    Decimal.LOGICAL_NAME.equals(schema.text("name")) ? decimal(value, schema) : FieldTypes.bytes(value);
                case "float" -> Float.valueOf(value.toString());
                case "double" -> Double.valueOf(value.toString());
                default -> value;
            };
        } catch (ClassCastException | IllegalArgumentException e) {
            throw new UnreadableRecord("the record's JSON does not match the schema that it carries");
        }
    }

    private static BigDecimal decimal(Object value, Fields schema) {
        int scale = Integer.parseInt(schema.nested("parameters").required(Decimal.SCALE_FIELD, String.class));
        return value instanceof Number ? new BigDecimal(value.toString()) : FieldTypes.decimal(value, scale);
    }

    /** A JSON object, and the schemas of its fields. */
    record Described(Fields values, List<Fields> schemas) implements Fields {
        @Override
        public List<String> names() {
            return values.names();
        }

        @Override
        public boolean has(String name) {
            return values.has(name);
        }

        @Override
        public @Nullable Object get(String name) {
            return typed(values.get(name), described(name));
        }

        /** A schema with only the name set, which is enough to identify a logical type. */
        @Override
        public @Nullable Schema schema(String name) {
            Fields schema = described(name);
            return schema == null ? null : SchemaBuilder.string().name(schema.text("name"));
        }

        private @Nullable Fields described(String name) {
            for (Fields schema : schemas) {
                if (name.equals(schema.get("field"))) {
                    return schema;
                }
            }
            return null;
        }
    }
}
