package dev.xshred.database.source;

import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.layout.ColumnType.Kind;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Orders the values of a version column by their spelling, which shows whether they are numbers or times. */
public final class Versions {
    public static final Comparator<String> ORDER = Comparator.comparing(version -> ordinal(version));

    /** Added to an ordinal of up to 38 digits, this leaves it positive and 40 digits wide. */
    private static final BigInteger BIAS = BigInteger.TEN.pow(39).multiply(BigInteger.TWO);

    private static final BigInteger NANOS_PER_SECOND = BigInteger.valueOf(1_000_000_000);

    // Also what psql and SQL Server's tools print: a space for the T, and an offset such as +02.
    private static final DateTimeFormatter MOMENT = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("[['T'][' ']")
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("][[' '][XXX][X]]")
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT);

    private Versions() {}

    /** Whether this could be the value of some version column. */
    public static boolean isVersion(String text) {
        try {
            var unused = ordinal(text);
            return true;
        } catch (DateTimeException | NumberFormatException e) {
            return false;
        }
    }

    /** Versions of two columns belong to two schemes, so they are never compared. */
    static SourceVersion of(SourceColumn column, String version) {
        return new SourceVersion(
                SourceVersion.COLUMN + column.name().toLowerCase(Locale.ROOT),
                ordinal(version).add(BIAS).toString());
    }

    /**
     * A version as its source would show it. Null for a row that has none of its own.
     *
     * @param wanted a polled time is a count of nanoseconds since 1970, unless a time is wanted
     */
    public static @Nullable String plain(SourceVersion version, Kind wanted) {
        String counter = version.counter();
        if (counter.isEmpty() || version.isStandIn() || version.scheme().equals(SourceVersion.READING)) {
            return null;
        }
        try {
            if (version.scheme().startsWith(SourceVersion.COLUMN)) {
                BigInteger ordinal = new BigInteger(counter).subtract(BIAS);
                BigInteger[] parts = ordinal.divideAndRemainder(NANOS_PER_SECOND);
                return wanted.hasTime()
                        ? Instant.ofEpochSecond(parts[0].longValue(), parts[1].longValue())
                                .toString()
                        : wanted == Kind.BINARY ? HexFormat.of().toHexDigits(ordinal.longValue()) : ordinal.toString();
            }
            return version.scheme().equals(SourceVersion.POSTGRESQL_LOG)
                    ? new BigInteger(counter, 16).toString()
                    : counter;
        } catch (DateTimeException | NumberFormatException e) {
            // A producer may have written anything.
            return counter;
        }
    }

    /** The inverse of {@link #of}. Null for a version of anything but this column. */
    static @Nullable String spell(SourceColumn column, SourceVersion version) {
        boolean isTime = column.kind() == SourceColumn.Kind.TIMESTAMP || column.kind() == SourceColumn.Kind.TIMESTAMPTZ;
        String plain = version.scheme().equalsIgnoreCase(SourceVersion.COLUMN + column.name())
                ? plain(version, isTime ? Kind.TIMESTAMPTZ : Kind.BIGINT)
                : null;
        return plain == null
                ? null
                : respell(column, column.kind() == SourceColumn.Kind.TIMESTAMP ? plain.replace("Z", "") : plain);
    }

    /** For a row without a version of its own: a later reading never finds an older row. */
    static SourceVersion ofReading(Instant readAt) {
        return new SourceVersion(
                SourceVersion.READING, ordinal(readAt).add(BIAS).toString());
    }

    /**
     * A version that a person typed, as the poller spells it.
     *
     * @throws InvalidSource if it is no value of the column
     */
    static String respell(SourceColumn column, String typed) {
        String text = typed.strip();
        try {
            return switch (column.kind()) {
                case TIMESTAMP -> column.spell(local(MOMENT.parse(text)));
                case TIMESTAMPTZ -> column.spell(MOMENT.parse(text, OffsetDateTime::from));
                case ROWVERSION -> SourceColumn.spellRowVersion(number(text));
                default -> new BigInteger(text).toString();
            };
        } catch (DateTimeException | NumberFormatException e) {
            String example = switch (column.kind()) {
                case TIMESTAMP -> "2024-03-05T16:00:00, without an offset";
                case TIMESTAMPTZ -> "2024-03-05T16:00:00Z, with an offset";
                case ROWVERSION -> "0x00000000000007D1";
                default -> "1250";
            };
            throw new InvalidSource(
                    SourceSpec.VERSION_AFTER,
                    "'" + typed + "' is no version of the column " + column.name() + "; write one like " + example);
        }
    }

    private static LocalDateTime local(TemporalAccessor moment) {
        if (hasOffset(moment)) {
            throw new DateTimeException("has an offset");
        }
        return LocalDateTime.from(moment);
    }

    private static boolean hasOffset(TemporalAccessor moment) {
        return moment.isSupported(ChronoField.OFFSET_SECONDS);
    }

    private static BigInteger ordinal(String version) {
        if (version.indexOf('-', 1) < 0) {
            return number(version);
        }
        TemporalAccessor moment = MOMENT.parse(version);
        return ordinal(
                hasOffset(moment)
                        ? Instant.from(moment)
                        : LocalDateTime.from(moment).toInstant(ZoneOffset.UTC));
    }

    private static BigInteger ordinal(Instant instant) {
        return BigInteger.valueOf(instant.getEpochSecond())
                .multiply(NANOS_PER_SECOND)
                .add(BigInteger.valueOf(instant.getNano()));
    }

    private static BigInteger number(String text) {
        return text.regionMatches(true, 0, "0x", 0, 2) ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
    }
}
