package dev.xshred.source;

import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/**
 * A table's rows as flat Structs that a JDBC sink can write. Connect's own types are used where they lose nothing, and
 * Debezium's for times, which Connect's would cut to milliseconds.
 */
final class FlatTable {
    static final String ZONED_TIMESTAMP = "io.debezium.time.ZonedTimestamp";

    private static final int MICROS = 6;

    private final Table table;
    private final int[] keyColumns;
    private final int[] allColumns;
    private final Schema keySchema;
    private final Schema valueSchema;

    FlatTable(Table table) {
        this.table = table;
        keyColumns = table.key().stream().mapToInt(table::indexOf).toArray();
        allColumns = IntStream.range(0, table.columns().size()).toArray();
        keySchema = schemaOf("Key", keyColumns);
        valueSchema = schemaOf("Value", allColumns);
    }

    String name() {
        return table.name();
    }

    Struct key(Row row) {
        return struct(keySchema, keyColumns, row);
    }

    /** @throws InvalidValue for a value that would not arrive as it is */
    Struct value(Row row) {
        return struct(valueSchema, allColumns, row);
    }

    private Struct struct(Schema schema, int[] columns, Row row) {
        Struct struct = new Struct(schema);
        for (Field field : schema.fields()) {
            int column = columns[field.index()];
            Object value = row.get(column);
            if (value != null) {
                struct.put(field, convert(table.columns().get(column), value));
            }
        }
        return struct;
    }

    private Schema schemaOf(String suffix, int[] columns) {
        SchemaBuilder struct = SchemaBuilder.struct().name("xshred." + table.name() + "." + suffix);
        for (int index : columns) {
            Column column = table.columns().get(index);
            SchemaBuilder field = schemaOf(column.type());
            boolean required = column.required() || table.key().contains(column.name());
            struct.field(column.name(), (required ? field : field.optional()).build());
        }
        return struct.build();
    }

    private static SchemaBuilder schemaOf(ColumnType type) {
        String unit = type.scale() > MICROS ? "io.debezium.time.Nano" : "io.debezium.time.Micro";
        return switch (type.kind()) {
            case TEXT -> SchemaBuilder.string();
            case BOOLEAN -> SchemaBuilder.bool();
            case SMALLINT -> SchemaBuilder.int16();
            case INT -> SchemaBuilder.int32();
            case BIGINT -> SchemaBuilder.int64();
            case DECIMAL ->
                Decimal.builder(type.scale())
                        .parameter("connect.decimal.precision", Integer.toString(type.precision()));
            case DOUBLE -> SchemaBuilder.float64();
            case DATE -> Date.builder();
            case TIME -> SchemaBuilder.int64().name(unit + "Time");
            case TIMESTAMP -> SchemaBuilder.int64().name(unit + "Timestamp");
            case TIMESTAMPTZ -> SchemaBuilder.string().name(ZONED_TIMESTAMP);
            case UUID -> SchemaBuilder.string().name("io.debezium.data.Uuid");
            case BINARY -> SchemaBuilder.bytes();
            case XML -> SchemaBuilder.string().name("io.debezium.data.Xml");
        };
    }

    private static Object convert(Column column, Object value) {
        return switch (column.type().kind()) {
            case DOUBLE -> finite(column, (Double) value);
            case DATE -> Date.toLogical(Date.SCHEMA, (int) ((LocalDate) value).toEpochDay());
            case TIME -> count(column, Duration.ofNanos(((LocalTime) value).toNanoOfDay()));
            case TIMESTAMP ->
                count(column, Duration.between(Instant.EPOCH, ((LocalDateTime) value).toInstant(ZoneOffset.UTC)));
            case TIMESTAMPTZ, UUID -> Spelling.of(value);
            default -> value;
        };
    }

    // JsonConverter writes NaN and the infinities as text, which it does not read back.
    private static Double finite(Column column, Double number) {
        if (!Double.isFinite(number)) {
            throw new InvalidValue(
                    FindingCode.OUT_OF_RANGE, column.name() + " is not finite, which a flat record cannot carry");
        }
        return number;
    }

    private static Long count(Column column, Duration time) {
        if (column.type().scale() <= MICROS) {
            return time.toSeconds() * 1_000_000 + time.toNanosPart() / 1_000;
        }
        try {
            return time.toNanos();
        } catch (ArithmeticException e) {
            throw new InvalidValue(
                    FindingCode.OUT_OF_RANGE,
                    column.name() + " is outside the years 1678 to 2261, which a count of nanoseconds holds");
        }
    }
}
