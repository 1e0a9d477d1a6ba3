package dev.xshred.transform;

import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a row set: an array of Structs for each table.
 *
 * <p>Decimals, doubles and times are strings in a named schema. Connect's own types lose information: its times stop at
 * milliseconds, and JsonConverter can read a decimal back as a double and NaN back as zero.
 */
final class TablesFormat {
    private final Layout layout;
    private final Schema schema;
    private final String fingerprint;

    TablesFormat(Layout layout) {
        this.layout = layout;
        SchemaBuilder tables = SchemaBuilder.struct().name("xshred.Tables").optional();
        for (Table table : layout.tables()) {
            SchemaBuilder row = SchemaBuilder.struct().name("xshred.row." + table.name());
            table.columns().forEach(column -> row.field(column.name(), schemaOf(column.type())));
            tables.field(table.name(), SchemaBuilder.array(row.build()).build());
        }
        schema = tables.build();
        fingerprint = fingerprintOf(layout);
    }

    Schema schema() {
        return schema;
    }

    /** Equal for two layouts only if their rows are interchangeable. */
    String fingerprint() {
        return fingerprint;
    }

    Struct write(List<List<Row>> tables) {
        Struct struct = new Struct(schema);
        for (Field table : schema.fields()) {
            Schema rowSchema = table.schema().valueSchema();
            List<Struct> rows = new ArrayList<>();
            for (Row row : tables.get(table.index())) {
                rows.add(write(row, rowSchema));
            }
            struct.put(table, rows);
        }
        return struct;
    }

    private static Struct write(Row row, Schema schema) {
        Struct struct = new Struct(schema);
        for (Field column : schema.fields()) {
            Object value = row.get(column.index());
            if (value != null) {
                struct.put(column, column.schema().type() == Schema.Type.STRING ? spell(value) : value);
            }
        }
        return struct;
    }

    private static String spell(Object value) {
        return value instanceof Double ? value.toString() : Spelling.of(value);
    }

    List<List<Row>> read(Fields tables) {
        List<List<Row>> all = new ArrayList<>();
        for (Table table : layout.tables()) {
            List<Row> rows = new ArrayList<>();
            for (Fields row : tables.list(table.name())) {
                rows.add(read(row, table));
            }
            all.add(rows);
        }
        if (layout.roots().stream()
                        .mapToInt(root -> all.get(layout.indexOf(root.name())).size())
                        .sum()
                != 1) {
            throw new DataException("A row set does not have exactly one row in "
                    + layout.root().name() + ". Something changed it after ShredXml.");
        }
        return all;
    }

    private static Row read(Fields row, Table table) {
        @Nullable Object[] values = new Object[table.columns().size()];
        for (int i = 0; i < values.length; i++) {
            Column column = table.columns().get(i);
            Object value = row.get(column.name());
            try {
                if (value == null && (!row.has(column.name()) || table.key().contains(column.name()))) {
                    throw new IllegalArgumentException("missing");
                }
                values[i] = value == null ? null : read(value, column.type());
            } catch (ClassCastException | IllegalArgumentException | ArithmeticException e) {
                // The cause is left out because its message quotes the value.
                throw new DataException("A row set has no valid " + column.type() + " in " + table.name() + "."
                        + column.name() + ". Something changed it after ShredXml.");
            }
        }
        return new Row(values);
    }

    private static Object read(Object value, ColumnType type) {
        return switch (type.kind()) {
            case TEXT, XML -> String.class.cast(value);
            case BOOLEAN -> Boolean.class.cast(value);
            case SMALLINT -> Short.valueOf(whole(value).shortValueExact());
            case INT -> Integer.valueOf(whole(value).intValueExact());
            case BIGINT -> Long.valueOf(whole(value).longValueExact());
            case DECIMAL -> decimal((String) value, type);
            case DOUBLE, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, UUID -> Spelling.parse((String) value, type.kind());
            case BINARY -> FieldTypes.bytes(value);
        };
    }

    /** Rejects exponents and overlong texts, which could expand to any number of digits. */
    private static BigDecimal decimal(String text, ColumnType type) {
        if (text.length() > 2 * type.precision() + 3 || text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
            throw new IllegalArgumentException("no decimal");
        }
        return new BigDecimal(text).setScale(type.scale());
    }

    private static BigDecimal whole(Object value) {
        if (value instanceof Long || value instanceof Integer || value instanceof Short) {
            return BigDecimal.valueOf(((Number) value).longValue());
        }
        throw new IllegalArgumentException("no integer");
    }

    private static Schema schemaOf(ColumnType type) {
        return switch (type.kind()) {
            case TEXT -> Schema.OPTIONAL_STRING_SCHEMA;
            case BOOLEAN -> Schema.OPTIONAL_BOOLEAN_SCHEMA;
            case SMALLINT -> Schema.OPTIONAL_INT16_SCHEMA;
            case INT -> Schema.OPTIONAL_INT32_SCHEMA;
            case BIGINT -> Schema.OPTIONAL_INT64_SCHEMA;
            case BINARY -> Schema.OPTIONAL_BYTES_SCHEMA;
            case DECIMAL, DOUBLE, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, UUID, XML ->
                SchemaBuilder.string()
                        .name("xshred." + type.kind().name().toLowerCase(Locale.ROOT))
                        .optional()
                        .build();
        };
    }

    private static String fingerprintOf(Layout layout) {
        StringBuilder shape = new StringBuilder();
        for (Table table : layout.tables()) {
            shape.append(table.name()).append(table.key()).append('\n');
            for (Column column : table.columns()) {
                shape.append('\t').append(column.name()).append('\t').append(column.type());
                shape.append(column.refers() == null ? "" : " refers " + column.refers());
                shape.append(column.required() ? " required\n" : "\n");
            }
        }
        return UUID.nameUUIDFromBytes(shape.toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }
}
