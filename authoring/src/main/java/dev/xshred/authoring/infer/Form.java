package dev.xshred.authoring.infer;

import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lexical form of a value. It counts as typed only if a typed column would preserve its meaning. */
enum Form {
    BOOLEAN(Kind.BOOLEAN, "true|false"),
    // At most 15 digits, so that a 16-digit card number stays text.
    INTEGER(Kind.BIGINT, "0|-?[1-9][0-9]{0,14}"),
    DECIMAL(Kind.TEXT, "-?(?:0|[1-9][0-9]{0,14})?\\.[0-9]{1,20}"),
    DATE(Kind.DATE, Form.DAY),
    TIME(Kind.TIME, Form.CLOCK),
    TIMESTAMP(Kind.TIMESTAMP, Form.DAY + "[T ]" + Form.CLOCK),
    // In the years 0001 and 9999, an offset can move the time outside the databases' range.
    TIMESTAMPTZ(
            Kind.TIMESTAMPTZ,
            "(?!0001|9999)" + Form.DAY + "[T ]" + Form.CLOCK + "(?:Z|[+-](?:0[0-9]|1[0-3]):[0-5][0-9])"),
    UUID(Kind.UUID, "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"),
    TEXT(Kind.TEXT, "(?s).*");

    private static final String DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}";
    private static final String CLOCK = "(?:[01][0-9]|2[0-3]):[0-9]{2}:[0-9]{2}(?:\\.[0-9]+)?";

    /** The type that must accept a value of this form. */
    final Kind kind;

    private final Pattern spelling;

    Form(Kind kind, String spelling) {
        this.kind = kind;
        this.spelling = Pattern.compile(spelling);
    }

    /** @param text trimmed, and not empty */
    static Form of(String text) {
        for (Form form : values()) {
            if (form.spelling.matcher(text).matches()) {
                return Typing.of(ColumnType.of(form.kind)).accepts(text) ? form : TEXT;
            }
        }
        return TEXT;
    }

    /** The form that holds the values of both. */
    Form or(@Nullable Form other) {
        if (other == null || other == this) {
            return this;
        }
        if (isNumber() && other.isNumber()) {
            return DECIMAL;
        }
        return Set.of(this, other).equals(Set.of(DATE, TIMESTAMP)) ? TIMESTAMP : TEXT;
    }

    boolean isNumber() {
        return this == INTEGER || this == DECIMAL;
    }
}
