package dev.xshred.authoring.infer;

import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.value.BinaryEncoding;
import dev.xshred.engine.value.Conversion;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Notation;
import java.util.Locale;
import tools.jackson.databind.node.ObjectNode;

/** A column's type, and how its text is read. */
record Typing(ColumnType type, BinaryEncoding encoding, Blanks blanks) {
    /** The most that SQL Server holds. */
    static final int MOST_DIGITS = 38;

    static final Typing TEXT = of(ColumnType.of(Kind.TEXT));
    static final Typing XML = of(ColumnType.of(Kind.XML));

    enum Blanks {
        TRIM,
        KEEP,
        /** For a function, which gives an empty text where a path gives null. */
        EMPTY_IS_NULL
    }

    static Typing of(ColumnType type) {
        return new Typing(type, BinaryEncoding.EITHER, Blanks.TRIM);
    }

    /** Text where a database could not hold so many digits. */
    static Typing decimal(int wholeDigits, int scale) {
        return wholeDigits + scale > MOST_DIGITS ? TEXT : of(ColumnType.decimal(wholeDigits + scale, scale));
    }

    Typing with(Blanks policy) {
        return new Typing(type, encoding, policy);
    }

    boolean isText() {
        return type.kind() == Kind.TEXT;
    }

    boolean accepts(String text) {
        try {
            new Conversion(type, Notation.STANDARD, Fitting.Excess.REJECT, encoding).apply(text);
            return true;
        } catch (InvalidValue misfit) {
            return false;
        }
    }

    /** The type that holds the values of both. */
    Typing or(Typing other) {
        if (equals(other)) {
            return this;
        }
        if (isText() && other.isText() && type.precision() > 0 && other.type.precision() > 0) {
            return type.precision() > other.type.precision() ? this : other;
        }
        return wholeDigits() < 0 || other.wholeDigits() < 0
                ? TEXT
                : decimal(Math.max(wholeDigits(), other.wholeDigits()), Math.max(type.scale(), other.type.scale()));
    }

    /** Negative unless it is an exact number. */
    private int wholeDigits() {
        return switch (type.kind()) {
            case SMALLINT -> 5;
            case INT -> 10;
            case BIGINT -> 19;
            case DECIMAL -> type.precision() - type.scale();
            default -> -1;
        };
    }

    void writeTo(ObjectNode column) {
        column.put("type", type.toString());
        if (encoding != BinaryEncoding.EITHER) {
            column.put("encoding", encoding.name().toLowerCase(Locale.ROOT));
        }
        if (blanks == Blanks.KEEP) {
            column.put("trim", false);
        } else if (blanks == Blanks.EMPTY_IS_NULL) {
            column.put("empty", "null");
        }
    }
}
