package dev.xshred.database.postgres;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.rows.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.UUID;
import org.postgresql.copy.CopyIn;

/** Encodes rows in the binary format of COPY, and streams them so that the server works while more are encoded. */
final class BinaryCopy {
    private static final byte[] SIGNATURE = {'P', 'G', 'C', 'O', 'P', 'Y', '\n', (byte) 0xff, '\r', '\n', 0};
    private static final int BUFFER_BYTES = 32 * 1024;

    /** Enough for any value of a fixed size, with its length. */
    private static final int FIXED_BYTES = 24;

    private static final long EPOCH_DAY = LocalDate.of(2000, 1, 1).toEpochDay();
    private static final long EPOCH_SECOND = EPOCH_DAY * 86_400;
    private static final int NUMERIC_BASE = 10_000;
    private static final BigInteger BIG_NUMERIC_BASE = BigInteger.valueOf(NUMERIC_BASE);
    private static final short NUMERIC_NEGATIVE = 0x4000;

    private final CopyIn copy;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

    private BinaryCopy(CopyIn copy) {
        this.copy = copy;
    }

    static void send(CopyIn copy, List<StoredColumn> columns, List<Row> rows) throws SQLException {
        Kind[] kinds = columns.stream().map(column -> column.knownType().kind()).toArray(Kind[]::new);
        BinaryCopy encoder = new BinaryCopy(copy);
        encoder.buffer.put(SIGNATURE).putInt(0).putInt(0);
        for (Row row : rows) {
            encoder.row(row, kinds);
        }
        encoder.room(Short.BYTES).putShort((short) -1);
        encoder.flush();
        copy.endCopy();
    }

    private void row(Row row, Kind[] kinds) throws SQLException {
        room(Short.BYTES).putShort((short) kinds.length);
        for (int i = 0; i < kinds.length; i++) {
            Object value = row.get(i);
            room(FIXED_BYTES);
            if (value == null) {
                buffer.putInt(-1);
            } else {
                value(value, kinds[i]);
            }
        }
    }

    private void value(Object value, Kind kind) throws SQLException {
        switch (kind) {
            case TEXT -> bytes(((String) value).getBytes(StandardCharsets.UTF_8));
            case XML -> bytes(withoutDeclaredEncoding((String) value).getBytes(StandardCharsets.UTF_8));
            case BINARY -> bytes((byte[]) value);
            case BOOLEAN -> buffer.putInt(1).put((byte) ((Boolean) value ? 1 : 0));
            case SMALLINT -> buffer.putInt(2).putShort((Short) value);
            case INT -> buffer.putInt(4).putInt((Integer) value);
            case BIGINT -> buffer.putInt(8).putLong((Long) value);
            case DECIMAL -> numeric((BigDecimal) value);
            case DOUBLE -> floating((Number) value);
            case DATE -> buffer.putInt(4).putInt((int) (((LocalDate) value).toEpochDay() - EPOCH_DAY));
            case TIME -> buffer.putInt(8).putLong(((LocalTime) value).toNanoOfDay() / 1_000);
            case TIMESTAMP -> moment(((LocalDateTime) value).toInstant(ZoneOffset.UTC));
            case TIMESTAMPTZ -> moment(((OffsetDateTime) value).toInstant());
            case UUID ->
                buffer.putInt(16)
                        .putLong(((UUID) value).getMostSignificantBits())
                        .putLong(((UUID) value).getLeastSignificantBits());
        }
    }

    /** In binary, the server would decode our UTF-8 by whatever a declaration says. */
    private static String withoutDeclaredEncoding(String xml) {
        return xml.startsWith("<?xml ")
                ? xml.replaceFirst("^([^>]*?)\\s+encoding\\s*=\\s*(['\"])[\\w.-]+\\2", "$1")
                : xml;
    }

    private void floating(Number value) {
        if (value instanceof Float real) {
            buffer.putInt(4).putFloat(real);
        } else {
            buffer.putInt(8).putDouble(value.doubleValue());
        }
    }

    private void moment(Instant moment) {
        long seconds = moment.getEpochSecond() - EPOCH_SECOND;
        buffer.putInt(8).putLong(seconds * 1_000_000 + moment.get(ChronoField.MICRO_OF_SECOND));
    }

    /** Digits of base 10,000, aligned on the decimal point, with the weight of the first. */
    private void numeric(BigDecimal number) throws SQLException {
        int scale = Math.max(number.scale(), 0);
        int fractionDigits = (scale + 3) / 4;
        BigInteger rest = number.setScale(fractionDigits * 4).unscaledValue().abs();
        short[] digits = new short[rest.bitLength() / 13 + 1];
        int count = 0;
        while (rest.bitLength() >= Long.SIZE) {
            BigInteger[] split = rest.divideAndRemainder(BIG_NUMERIC_BASE);
            digits[count++] = split[1].shortValue();
            rest = split[0];
        }
        for (long small = rest.longValue(); small != 0; small /= NUMERIC_BASE) {
            digits[count++] = (short) (small % NUMERIC_BASE);
        }
        buffer.putInt(8 + 2 * count)
                .putShort((short) count)
                .putShort((short) (count - fractionDigits - 1))
                .putShort(number.signum() < 0 ? NUMERIC_NEGATIVE : 0)
                .putShort((short) scale);
        while (count > 0) {
            room(Short.BYTES).putShort(digits[--count]);
        }
    }

    private void bytes(byte[] bytes) throws SQLException {
        buffer.putInt(bytes.length);
        if (bytes.length <= BUFFER_BYTES) {
            room(bytes.length).put(bytes);
        } else {
            flush();
            copy.writeToCopy(bytes, 0, bytes.length);
        }
    }

    private ByteBuffer room(int bytes) throws SQLException {
        if (buffer.remaining() < bytes) {
            flush();
        }
        return buffer;
    }

    private void flush() throws SQLException {
        copy.writeToCopy(buffer.array(), 0, buffer.position());
        buffer.clear();
    }
}
