package dev.xshred.engine.cost;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/** Upper estimates of the heap that values hold, on a JVM with compressed pointers. The same on every machine. */
public final class Footprint {
    public static final int REFERENCE = 4;

    /** From this length on, a text is worth accounting for by itself, and sharing. */
    public static final int LONG_TEXT = 256;

    private static final int STRING = 40;

    private Footprint() {}

    /** Of a value that a row or an expression can hold. */
    public static long of(@Nullable Object value) {
        if (value instanceof String text) {
            return (STRING + (text.length() > 4 && isOneByteEach(text) ? 1L : 2L) * text.length() + 7) & ~7L;
        }
        if (value == null || value instanceof Boolean) {
            return 0;
        }
        if (value instanceof Integer) {
            return 16;
        }
        if (value instanceof BigDecimal number) {
            return number.precision() <= 18 ? 40 : 112 + number.precision() / 2;
        }
        if (value instanceof byte[] bytes) {
            return 24L + bytes.length;
        }
        return value instanceof OffsetDateTime ? 96 : value instanceof LocalDateTime ? 72 : 32;
    }

    /** An estimate from the length alone, assuming two bytes for each character. */
    public static long ofAnyText(int length) {
        return STRING + 8 + 2L * length;
    }

    private static boolean isOneByteEach(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > 0xFF) {
                return false;
            }
        }
        return true;
    }
}
