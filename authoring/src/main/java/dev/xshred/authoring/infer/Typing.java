package dev.xshred.authoring.infer;

import dev.xshred.authoring.ExactNumbers;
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
        return wholeDigits + scale > ExactNumbers.MOST_DIGITS
                ? TEXT
                : of(ColumnType.decimal(wholeDigits + scale, scale));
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
        int own = ExactNumbers.wholeDigits(type);
        int others = ExactNumbers.wholeDigits(other.type);
        return own < 0 || others < 0
                ? TEXT
                : decimal(Math.max(own, others), Math.max(type.scale(), other.type.scale()));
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
