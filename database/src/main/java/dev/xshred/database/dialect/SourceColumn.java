package dev.xshred.database.dialect;

import dev.xshred.engine.value.Spelling;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A column of the source's table or query.
 *
 * @param type the database's name for its type
 * @param scale digits after the point, or of a second
 * @param parameter SQL with one {@code ?}, for a value that must compare exactly as the column sorts
 * @param base the table's column behind it, where the database can tell
 */
public record SourceColumn(
        String name,
        Kind kind,
        String type,
        int scale,
        boolean nullable,
        String parameter,
        @Nullable Base base) {

    /** @param table as the dialect looks it up in its catalog */
    public record Base(String table, String column) {}

    public enum Kind {
        /** Text of any length, and XML. */
        TEXT,
        BINARY,
        /** An integer or a decimal. */
        EXACT,
        REAL,
        DOUBLE,
        BOOLEAN,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMPTZ,
        ROWVERSION,
        /** Read as the database spells it. */
        OTHER
    }

    /** As the transform reads Debezium's value for the same column. */
    @Nullable
    public Object read(ResultSet row, int index) throws SQLException {
        Object value = switch (kind) {
            case TEXT, OTHER -> row.getString(index);
            case BINARY, ROWVERSION -> row.getBytes(index);
            case EXACT -> row.getObject(index);
            case REAL -> Float.valueOf(row.getFloat(index));
            case DOUBLE -> Double.valueOf(row.getDouble(index));
            case BOOLEAN -> Boolean.valueOf(row.getBoolean(index));
            case DATE -> row.getObject(index, LocalDate.class);
            case TIME -> row.getObject(index, LocalTime.class);
            case TIMESTAMP -> row.getObject(index, LocalDateTime.class);
            case TIMESTAMPTZ -> row.getObject(index, OffsetDateTime.class);
        };
        return row.wasNull() ? null : value;
    }

    /** A value as a position holds it. */
    public String spell(Object value) {
        return kind == Kind.ROWVERSION ? spellRowVersion(new BigInteger(1, (byte[]) value)) : Spelling.of(value);
    }

    public static String spellRowVersion(BigInteger value) {
        return "0x" + HexFormat.of().withUpperCase().toHexDigits(value.longValue());
    }
}
