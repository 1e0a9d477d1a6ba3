package dev.xshred.engine.value;

import dev.xshred.engine.layout.ColumnType.Kind;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.UUID;

/** Formats a value in XML Schema's lexical form, which a column of its type parses back to the same value. */
public final class Spelling {
    private Spelling() {}

    public static String of(Object value) {
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        if (value instanceof LocalDateTime moment) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(moment);
        }
        if (value instanceof OffsetDateTime moment) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(moment);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof Double number && number.isInfinite()) {
            return number > 0 ? "INF" : "-INF";
        }
        return value.toString();
    }

    /**
     * Undoes {@link #of}, for text that xshred wrote itself. A document's text goes through {@link Conversion}.
     *
     * @throws IllegalArgumentException if the text is not a value of that kind. The message may quote the text
     */
    public static Object parse(String text, Kind kind) {
        try {
            return switch (kind) {
                case TEXT, XML -> text;
                case BOOLEAN -> Boolean.valueOf(text);
                case SMALLINT -> Short.valueOf(text);
                case INT -> Integer.valueOf(text);
                case BIGINT -> Long.valueOf(text);
                case DECIMAL -> new BigDecimal(text);
                case DOUBLE -> Double.valueOf(text.replace("INF", "Infinity"));
                case DATE -> LocalDate.parse(text);
                case TIME -> LocalTime.parse(text);
                case TIMESTAMP -> LocalDateTime.parse(text);
                case TIMESTAMPTZ -> OffsetDateTime.parse(text);
                case UUID -> UUID.fromString(text);
                case BINARY -> Base64.getDecoder().decode(text);
            };
        } catch (DateTimeException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
