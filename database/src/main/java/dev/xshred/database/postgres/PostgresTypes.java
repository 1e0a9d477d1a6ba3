package dev.xshred.database.postgres;

import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.value.Spelling;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's types and the contract's, in both directions. */
final class PostgresTypes {
    /** What a length or a precision is offset by in a type modifier. */
    private static final int HEADER = 4;

    private static final int LONGEST_VARCHAR = 10_485_760;
    private static final int FINEST_TIME = 6;

    private PostgresTypes() {}

    static String name(ColumnType type) {
        String digits = type.scale() < FINEST_TIME ? "(" + type.scale() + ")" : "";
        return switch (type.kind()) {
            case TEXT ->
                type.precision() == 0 || type.precision() > LONGEST_VARCHAR
                        ? "text"
                        : "varchar(" + type.precision() + ")";
            case BOOLEAN -> "boolean";
            case SMALLINT -> "smallint";
            case INT -> "integer";
            case BIGINT -> "bigint";
            case DECIMAL -> "numeric(" + type.precision() + "," + type.scale() + ")";
            case DOUBLE -> "double precision";
            case DATE -> "date";
            case TIME -> "time" + digits;
            case TIMESTAMP -> "timestamp" + digits;
            case TIMESTAMPTZ -> "timestamptz" + digits;
            case UUID -> "uuid";
            case BINARY -> "bytea";
            case XML -> "xml";
        };
    }

    /** @param base the name in pg_type, past any domains, or {@code enum} */
    static @Nullable ColumnType of(String base, int modifier) {
        int timeScale = modifier < 0 ? FINEST_TIME : modifier;
        return switch (base) {
            case "text", "citext", "enum" -> ColumnType.of(Kind.TEXT);
            case "varchar", "bpchar" -> ColumnType.text(Math.max(0, modifier - HEADER));
            case "bool" -> ColumnType.of(Kind.BOOLEAN);
            case "int2" -> ColumnType.of(Kind.SMALLINT);
            case "int4" -> ColumnType.of(Kind.INT);
            case "int8" -> ColumnType.of(Kind.BIGINT);
            case "numeric" -> modifier < 0 ? ColumnType.decimal(0, 0) : numeric(modifier - HEADER);
            case "float4", "float8" -> ColumnType.of(Kind.DOUBLE);
            case "date" -> ColumnType.of(Kind.DATE);
            case "time" -> new ColumnType(Kind.TIME, 0, timeScale);
            case "timestamp" -> new ColumnType(Kind.TIMESTAMP, 0, timeScale);
            case "timestamptz" -> new ColumnType(Kind.TIMESTAMPTZ, 0, timeScale);
            case "uuid" -> ColumnType.of(Kind.UUID);
            case "bytea" -> ColumnType.of(Kind.BINARY);
            case "xml" -> ColumnType.of(Kind.XML);
            default -> null;
        };
    }

    /** The scale is the low eleven bits, signed. */
    private static ColumnType numeric(int packed) {
        return ColumnType.decimal(packed >> 16, ((packed & 0x7ff) ^ 0x400) - 0x400);
    }

    static StoredColumn.Narrowing narrowing(String base) {
        return switch (base) {
            case "float4" -> (value, leniency) -> Coercion.toReal(((Number) value).doubleValue(), leniency);
            case "bpchar" -> (value, leniency) -> Coercion.withoutPadding((String) value);
            default -> StoredColumn.Narrowing.NONE;
        };
    }

    /** As the type's input function reads it. */
    static String spell(Object value) {
        return value instanceof byte[] bytes ? "\\x" + HexFormat.of().formatHex(bytes) : Spelling.of(value);
    }

    static @Nullable Object read(ResultSet row, int index, Kind kind) throws SQLException {
        Object value = switch (kind) {
            case TEXT, XML -> row.getString(index);
            case BOOLEAN -> row.getBoolean(index);
            case SMALLINT -> row.getShort(index);
            case INT -> row.getInt(index);
            case BIGINT -> row.getLong(index);
            case DECIMAL -> row.getBigDecimal(index);
            case DOUBLE -> row.getDouble(index);
            case DATE -> row.getObject(index, LocalDate.class);
            case TIME -> row.getObject(index, LocalTime.class);
            case TIMESTAMP -> row.getObject(index, LocalDateTime.class);
            case TIMESTAMPTZ -> row.getObject(index, OffsetDateTime.class);
            case UUID -> row.getObject(index, UUID.class);
            case BINARY -> row.getBytes(index);
        };
        return row.wasNull() ? null : value;
    }
}
