package dev.xshred.database.sqlserver;

import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn.Narrowing;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.engine.value.Spelling;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;

/** The limits of SQL Server's types, most of which the driver or the server would meet by changing the value. */
final class Narrowings {

    private static final int UTF8 = 65001;
    private static final int WIDEST_OFFSET_SECONDS = 14 * 3600;
    private static final LocalDateTime FIRST = LocalDateTime.parse("0001-01-01T00:00");
    private static final LocalDateTime LAST = LocalDateTime.parse("9999-12-31T23:59:59.9999999");
    private static final LocalDateTime FIRST_DATETIME = LocalDateTime.parse("1753-01-01T00:00");
    private static final LocalDateTime LAST_DATETIME = LocalDateTime.parse("9999-12-31T23:59:59.997");
    private static final LocalDateTime FIRST_SMALLDATETIME = LocalDateTime.parse("1900-01-01T00:00");
    private static final LocalDateTime LAST_SMALLDATETIME = LocalDateTime.parse("2079-06-06T23:59");

    private Narrowings() {}

    /** @param codePage of the column's collation, if it has one */
    static Narrowing of(SqlServerTypes.Declared type, int codePage) {
        int length = type.length();
        return switch (type.base()) {
            case "tinyint" -> (value, leniency) -> (short) Fitting.integer((Short) value, 0, 255);
            case "money" -> money(Long.MIN_VALUE, Long.MAX_VALUE);
            case "smallmoney" -> money(Integer.MIN_VALUE, Integer.MAX_VALUE);
            case "float" -> (value, leniency) -> normal((Double) value, Double.MIN_NORMAL);
            case "real" -> (value, leniency) -> Coercion.toReal(normal((Double) value, Float.MIN_NORMAL), leniency);
            case "datetime2" -> (value, leniency) -> within((LocalDateTime) value, FIRST, LAST);
            case "datetime" -> (value, leniency) -> datetime((LocalDateTime) value, leniency);
            case "smalldatetime" -> (value, leniency) -> smalldatetime((LocalDateTime) value, leniency);
            case "datetimeoffset" -> (value, leniency) -> datetimeoffset((OffsetDateTime) value);
            case "varchar", "text" -> encoded(codePage, length);
            case "char" -> unpadded(encoded(codePage, length));
            case "nvarchar", "sysname" -> length == 0 ? Narrowing.NONE : utf16(length);
            case "nchar" -> unpadded(utf16(length));
            case "binary" -> (value, leniency) -> filling((byte[]) value, length);
            default -> Narrowing.NONE;
        };
    }

    /** The bounds are in ten-thousandths. */
    private static Narrowing money(long leastUnits, long greatestUnits) {
        BigDecimal least = BigDecimal.valueOf(leastUnits, 4);
        BigDecimal greatest = BigDecimal.valueOf(greatestUnits, 4);
        return (value, leniency) -> within((BigDecimal) value, least, greatest);
    }

    private static <T extends Comparable<? super T>> T within(T value, T least, T greatest) {
        if (value.compareTo(least) < 0 || value.compareTo(greatest) > 0) {
            throw new InvalidValue(
                    FindingCode.OUT_OF_RANGE,
                    "the column holds " + Spelling.of(least) + " to " + Spelling.of(greatest));
        }
        return value;
    }

    private static Double normal(Double number, double smallest) {
        if (!Double.isFinite(number)) {
            throw new InvalidValue(FindingCode.OUT_OF_RANGE, "the column holds only finite numbers");
        }
        if (number != 0 && Math.abs(number) < smallest) {
            throw new InvalidValue(FindingCode.OUT_OF_RANGE, "nearer to zero than the column holds");
        }
        return number;
    }

    /** A datetime counts 300ths of a second, which show as milliseconds that end in 0, 3 or 7. */
    private static LocalDateTime datetime(LocalDateTime moment, Leniency leniency) {
        int ticks = (3 * moment.get(ChronoField.MILLI_OF_SECOND) + 5) / 10;
        LocalDateTime nearest = moment.withNano(0).plus((10 * ticks + 1) / 3, ChronoUnit.MILLIS);
        requireRounding(moment, nearest, leniency, "the column holds only milliseconds that end in 0, 3 or 7");
        return within(nearest, FIRST_DATETIME, LAST_DATETIME);
    }

    private static LocalDateTime smalldatetime(LocalDateTime moment, Leniency leniency) {
        LocalDateTime nearest = moment.plusSeconds(30).truncatedTo(ChronoUnit.MINUTES);
        requireRounding(moment, nearest, leniency, "the column holds only whole minutes");
        return within(nearest, FIRST_SMALLDATETIME, LAST_SMALLDATETIME);
    }

    private static void requireRounding(LocalDateTime given, LocalDateTime nearest, Leniency leniency, String limit) {
        if (!leniency.round() && !nearest.equals(given)) {
            throw new InvalidValue(FindingCode.TOO_PRECISE, limit);
        }
    }

    /** An offset that the type cannot hold, such as a zone's before 1900, gives way to the same instant in UTC. */
    private static OffsetDateTime datetimeoffset(OffsetDateTime moment) {
        OffsetDateTime utc = moment.withOffsetSameInstant(ZoneOffset.UTC);
        within(utc.toLocalDateTime(), FIRST, LAST);
        int seconds = moment.getOffset().getTotalSeconds();
        return seconds % 60 == 0 && Math.abs(seconds) <= WIDEST_OFFSET_SECONDS ? moment : utc;
    }

    private static Narrowing encoded(int codePage, int length) {
        Charset charset = charset(codePage);
        return (value, leniency) -> {
            String text = (String) value;
            byte[] bytes = text.getBytes(charset);
            // Decoding shows both a ? and a look-alike that the encoder put in a character's place.
            if (!new String(bytes, charset).equals(text)) {
                throw new InvalidValue(
                        FindingCode.NOT_IN_CODE_PAGE,
                        "has a character that code page " + codePage + " lacks; nvarchar holds all");
            }
            if (length > 0 && bytes.length > length) {
                throw new InvalidValue(FindingCode.TOO_LONG, bytes.length + " bytes; the column holds " + length);
            }
            return text;
        };
    }

    /** Java's cp874 and cp9xx are IBM's tables, which differ from those of Windows. */
    private static Charset charset(int codePage) {
        return switch (codePage) {
            case UTF8 -> StandardCharsets.UTF_8;
            case 874, 932, 936, 949, 950 -> Charset.forName("MS" + codePage);
            default ->
                Charset.isSupported("cp" + codePage) ? Charset.forName("cp" + codePage) : StandardCharsets.US_ASCII;
        };
    }

    private static Narrowing utf16(int length) {
        return (value, leniency) -> {
            int units = ((String) value).length();
            if (units > length) {
                throw new InvalidValue(FindingCode.TOO_LONG, units + " UTF-16 code units; the column holds " + length);
            }
            return value;
        };
    }

    private static Narrowing unpadded(Narrowing rest) {
        return (value, leniency) -> rest.fit(Coercion.withoutPadding((String) value), leniency);
    }

    private static byte[] filling(byte[] bytes, int length) {
        if (bytes.length != length) {
            throw new InvalidValue(
                    FindingCode.OUT_OF_RANGE,
                    bytes.length + " bytes, which the column would pad with zeros to " + length);
        }
        return bytes;
    }
}
