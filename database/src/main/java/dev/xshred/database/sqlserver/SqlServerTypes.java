package dev.xshred.database.sqlserver;

import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.TargetDialect.Use;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.value.Fitting;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** SQL Server's types and the contract's, in both directions. */
final class SqlServerTypes {
    /** Compares by code unit. Like every collation, it ignores trailing spaces. */
    static final String EXACT = "Latin1_General_100_BIN2";

    static final int LONGEST_NVARCHAR = 4_000;

    /** The 900 bytes of a clustered index's key. */
    private static final int LONGEST_KEY = 450;

    private static final int MOST_DIGITS = 38;

    /**
     * A type as the catalog describes it, past any alias.
     *
     * @param bytes -1 for (max)
     */
    record Declared(String base, int bytes, int precision, int scale) {
        /** Characters or bytes, as the type counts them; 0 for no limit. */
        int length() {
            return switch (base) {
                case "char", "varchar", "binary", "varbinary" -> Math.max(0, bytes);
                case "nchar", "nvarchar", "sysname" -> Math.max(0, bytes) / 2;
                default -> 0;
            };
        }

        /** The old large types cannot be compared, so their successors stand in for them. */
        String sql() {
            String size = "(" + (length() == 0 ? "max" : length()) + ")";
            return switch (base) {
                case "char", "varchar", "nchar", "nvarchar", "binary", "varbinary" -> base + size;
                case "text" -> "varchar" + size;
                case "ntext", "sysname" -> "nvarchar" + size;
                case "image" -> "varbinary" + size;
                case "decimal", "numeric" -> base + "(" + precision + "," + scale + ")";
                case "time", "datetime2", "datetimeoffset" -> base + "(" + scale + ")";
                default -> base;
            };
        }

        @Nullable
        ColumnType nearest() {
            return switch (base) {
                case "char", "varchar", "text", "nchar", "nvarchar", "ntext", "sysname" -> ColumnType.text(length());
                case "bit" -> ColumnType.of(Kind.BOOLEAN);
                case "tinyint", "smallint" -> ColumnType.of(Kind.SMALLINT);
                case "int" -> ColumnType.of(Kind.INT);
                case "bigint" -> ColumnType.of(Kind.BIGINT);
                case "decimal", "numeric", "money", "smallmoney" -> ColumnType.decimal(precision, scale);
                case "float", "real" -> ColumnType.of(Kind.DOUBLE);
                case "date" -> ColumnType.of(Kind.DATE);
                case "time" -> new ColumnType(Kind.TIME, 0, scale);
                case "datetime2", "datetime", "smalldatetime" -> new ColumnType(Kind.TIMESTAMP, 0, scale);
                case "datetimeoffset" -> new ColumnType(Kind.TIMESTAMPTZ, 0, scale);
                case "uniqueidentifier" -> ColumnType.of(Kind.UUID);
                case "binary", "varbinary", "image" -> new ColumnType(Kind.BINARY, length(), 0);
                case "xml" -> ColumnType.of(Kind.XML);
                default -> null;
            };
        }
    }

    private SqlServerTypes() {}

    /** Text keys compare exactly, or the usual collation would take two documents' keys for one. */
    static String name(ColumnType type, Use use) {
        return switch (type.kind()) {
            case TEXT -> use == Use.VALUE ? nvarchar(type.precision()) : textKey(type.precision());
            case BOOLEAN -> "bit";
            case SMALLINT -> "smallint";
            case INT -> "int";
            case BIGINT -> "bigint";
            case DECIMAL ->
                "decimal(" + Math.min(type.precision(), MOST_DIGITS) + "," + Math.min(type.scale(), MOST_DIGITS) + ")";
            case DOUBLE -> "float";
            case DATE -> "date";
            case TIME -> "time(" + type.scale() + ")";
            case TIMESTAMP -> "datetime2(" + type.scale() + ")";
            case TIMESTAMPTZ -> "datetimeoffset(" + type.scale() + ")";
            case UUID -> "uniqueidentifier";
            case BINARY -> use == Use.VALUE ? "varbinary(max)" : "varbinary(" + 2 * LONGEST_KEY + ")";
            case XML -> use == Use.VALUE ? "xml" : textKey(0);
        };
    }

    static String nvarchar(int length) {
        return "nvarchar(" + (length == 0 || length > LONGEST_NVARCHAR ? "max" : length) + ")";
    }

    private static String textKey(int length) {
        return nvarchar(length == 0 ? LONGEST_KEY : Math.min(length, LONGEST_KEY)) + " COLLATE " + EXACT;
    }

    /** The type's name without its size. */
    static String base(StoredColumn column) {
        int bracket = column.sqlType().indexOf('(');
        return bracket < 0 ? column.sqlType() : column.sqlType().substring(0, bracket);
    }

    static @Nullable Object read(ResultSet row, int index, StoredColumn column) throws SQLException {
        Object value = switch (column.knownType().kind()) {
            case TEXT, XML, UUID -> row.getString(index);
            case BOOLEAN -> row.getBoolean(index);
            case SMALLINT -> row.getShort(index);
            case INT -> row.getInt(index);
            case BIGINT -> row.getLong(index);
            case DECIMAL -> row.getBigDecimal(index);
            case DOUBLE ->
                base(column).equals("real")
                        ? Double.parseDouble(Float.toString(row.getFloat(index)))
                        : row.getDouble(index);
            case DATE -> row.getObject(index, LocalDate.class);
            case TIME -> row.getObject(index, LocalTime.class);
            case TIMESTAMP -> row.getObject(index, LocalDateTime.class);
            case TIMESTAMPTZ -> row.getObject(index, OffsetDateTime.class);
            case BINARY -> row.getBytes(index);
        };
        if (row.wasNull()) {
            return null;
        }
        return switch (base(column)) {
            case "uniqueidentifier" -> UUID.fromString((String) value);
            case "char", "nchar" -> Coercion.withoutPadding((String) value);
            // The driver may give a 300th of a second with all its digits.
            case "datetime" ->
                Fitting.time((LocalDateTime) value, column.knownType().scale(), Fitting.Excess.ROUND);
            default -> value;
        };
    }
}
