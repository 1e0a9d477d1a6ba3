package dev.xshred.engine.layout;

import java.util.Locale;

/**
 * A column's type, as a contract names it.
 *
 * @param precision the most code points of a text (0 for no limit), or the most digits of a decimal
 * @param scale the digits after the point of a decimal, or of the seconds of a time
 */
public record ColumnType(Kind kind, int precision, int scale) {
    /** The finest time that every supported database keeps. */
    public static final int DEFAULT_TIME_SCALE = 6;

    /** The precision of a decimal whose size nobody has chosen. */
    public static final int AMPLE_DIGITS = 28;

    /** Each kind names the class that its values have in a row. */
    public enum Kind {
        /** {@code String} */
        TEXT,
        /** {@code Boolean} */
        BOOLEAN,
        /** {@code Short} */
        SMALLINT,
        /** {@code Integer} */
        INT,
        /** {@code Long} */
        BIGINT,
        /** {@code BigDecimal}, with exactly the type's scale */
        DECIMAL,
        /** {@code Double} */
        DOUBLE,
        /** {@code LocalDate}, in the years 1 to 9999 */
        DATE,
        /** {@code LocalTime} */
        TIME,
        /** {@code LocalDateTime} */
        TIMESTAMP,
        /** {@code OffsetDateTime} */
        TIMESTAMPTZ,
        /** {@code UUID} */
        UUID,
        /** {@code byte[]} */
        BINARY,
        /** {@code String}: one element, with the namespace declarations that it needs */
        XML;

        public boolean hasTime() {
            return this == TIME || this == TIMESTAMP || this == TIMESTAMPTZ;
        }

        public boolean isInteger() {
            return this == SMALLINT || this == INT || this == BIGINT;
        }
    }

    /** The kind without a length, and with the default scale if it holds a time. Not for decimals. */
    public static ColumnType of(Kind kind) {
        return new ColumnType(kind, 0, kind.hasTime() ? DEFAULT_TIME_SCALE : 0);
    }

    public static ColumnType text(int length) {
        return new ColumnType(Kind.TEXT, length, 0);
    }

    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(Kind.DECIMAL, precision, scale);
    }

    /** The type as it is written in a contract. */
    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        if (kind == Kind.DECIMAL) {
            return name + "(" + precision + "," + scale + ")";
        }
        if (kind.hasTime() && scale != DEFAULT_TIME_SCALE) {
            return name + "(" + scale + ")";
        }
        return precision > 0 ? name + "(" + precision + ")" : name;
    }
}
