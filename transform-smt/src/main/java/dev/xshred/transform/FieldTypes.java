package dev.xshred.transform;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Turns the logical types of Connect and Debezium into the Java values that the poller reads from the same columns,
 * so that keys and {@code $source} are spelled alike on every route.
 */
final class FieldTypes {
    static final FieldTypes NONE = new FieldTypes(Map.of());

    /** Larger than any database's scale. */
    private static final int LARGEST_SCALE = 200_000;

    private static final Pattern DECLARATION = Pattern.compile("(.+?)\\s*:\\s*(\\w+)\\s*(?:\\(\\s*(\\d{1,4})\\s*\\))?");
    private static final List<String> PACKAGES = List.of("io.debezium.time.", "org.apache.kafka.connect.data.");
    private static final Map<String, UnaryOperator<Object>> BY_NAME = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        BY_NAME.put(
                "Date",
                value -> LocalDate.ofEpochDay(value instanceof Date ? count(value) / 86_400_000 : count(value)));
        BY_NAME.put("Time", value -> time(value, ChronoUnit.MILLIS));
        BY_NAME.put("MicroTime", value -> time(value, ChronoUnit.MICROS));
        BY_NAME.put("NanoTime", value -> time(value, ChronoUnit.NANOS));
        BY_NAME.put("Timestamp", value -> timestamp(value, ChronoUnit.MILLIS));
        BY_NAME.put("MicroTimestamp", value -> timestamp(value, ChronoUnit.MICROS));
        BY_NAME.put("NanoTimestamp", value -> timestamp(value, ChronoUnit.NANOS));
        BY_NAME.put("ZonedTimestamp", value -> OffsetDateTime.parse((String) value));
        // Debezium's ISO spellings end in Z although their columns have no zone.
        BY_NAME.put("IsoDate", value -> LocalDate.parse(((String) value).replace("Z", "")));
        BY_NAME.put("IsoTime", value -> OffsetTime.parse((String) value).toLocalTime());
        BY_NAME.put(
                "IsoTimestamp", value -> OffsetDateTime.parse((String) value).toLocalDateTime());
        BY_NAME.put("Bytes", FieldTypes::bytes);
    }

    private final Map<String, UnaryOperator<Object>> declared;

    private FieldTypes(Map<String, UnaryOperator<Object>> declared) {
        this.declared = declared;
    }

    /** @param declarations such as {@code opened:Date} or {@code amount:Decimal(2)}, for records without a schema */
    static FieldTypes declared(List<String> declarations) {
        Map<String, UnaryOperator<Object>> declared = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String declaration : declarations) {
            Matcher parts = DECLARATION.matcher(declaration);
            UnaryOperator<Object> reader = parts.matches() ? reader(parts.group(2), parts.group(3)) : null;
            if (reader == null) {
                throw new ConfigException("Write each entry of field.types as FIELD:TYPE, not '" + declaration
                        + "'. The types are Decimal(SCALE), " + String.join(", ", new TreeSet<>(BY_NAME.keySet()))
                        + ".");
            }
            declared.put(parts.group(1), reader);
        }
        return new FieldTypes(declared);
    }

    private static @Nullable UnaryOperator<Object> reader(String type, @Nullable String scale) {
        if (scale == null) {
            return BY_NAME.get(type);
        }
        int digits = Integer.parseInt(scale);
        return type.equalsIgnoreCase("Decimal") ? value -> decimal(value, digits) : null;
    }

    /** A field as one plain value. */
    @Nullable
    Object value(Fields row, String name) {
        Object value = row.get(name);
        return value == null ? null : value(name, row.schema(name), value);
    }

    Object value(String name, @Nullable Schema schema, Object value) {
        UnaryOperator<Object> reader = schema == null ? declared.get(name) : readerOf(schema);
        try {
            Object read = reader == null ? plain(name, value) : reader.apply(value);
            if (read instanceof BigDecimal number && Math.abs((long) number.scale()) > LARGEST_SCALE) {
                throw new ArithmeticException("it would be spelled with that many zeros");
            }
            return read;
        } catch (ClassCastException | IllegalArgumentException | ArithmeticException | DateTimeException e) {
            // The cause is left out because its message quotes the value.
            throw new UnreadableRecord(
                    "the field " + name + " holds a value that is invalid or out of range for its type");
        }
    }

    private static @Nullable UnaryOperator<Object> readerOf(Schema schema) {
        String name = schema.name();
        for (String prefix : PACKAGES) {
            if (name != null && name.startsWith(prefix)) {
                return BY_NAME.get(name.substring(prefix.length()));
            }
        }
        return null;
    }

    private static Object plain(String name, Object value) {
        Fields parts = Fields.of(value);
        if (parts != null
                && parts.get("scale") instanceof Number scale
                && parts.names().size() == 2) {
            // Debezium's VariableScaleDecimal.
            return decimal(parts.required("value", Object.class), scale.intValue());
        }
        if (parts != null || value instanceof Collection) {
            throw new UnreadableRecord("the field " + name + " holds several values, where one is needed");
        }
        return value instanceof ByteBuffer ? bytes(value) : value;
    }

    /** Without a schema, JsonConverter gives bytes as their Base64. */
    static byte[] bytes(Object value) {
        if (value instanceof ByteBuffer buffer) {
            return Utils.toArray(buffer);
        }
        try {
            return value instanceof String text ? Base64.getDecoder().decode(text) : (byte[]) value;
        } catch (IllegalArgumentException | ClassCastException e) {
            throw new UnreadableRecord("a binary field holds neither bytes nor Base64");
        }
    }

    static BigDecimal decimal(Object value, int scale) {
        return new BigDecimal(new BigInteger(bytes(value)), scale);
    }

    private static LocalTime time(Object value, ChronoUnit unit) {
        return LocalTime.ofNanoOfDay(Duration.of(count(value), unit).toNanos());
    }

    private static LocalDateTime timestamp(Object value, ChronoUnit unit) {
        return LocalDateTime.ofInstant(Instant.EPOCH.plus(count(value), unit), ZoneOffset.UTC);
    }

    @SuppressWarnings("JavaUtilDate") // Connect's own logical types are Dates.
    private static long count(Object value) {
        return value instanceof Date date ? date.getTime() : ((Number) value).longValue();
    }
}
