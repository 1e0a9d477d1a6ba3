package dev.xshred.engine.xml;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks XML's character data and names, eight bytes a step. Each method takes a position and gives the one after what
 * it checked, or {@link #DOUBT}. It never says that anything is wrong: only the library parser does.
 *
 * <p>In the masks below, the top bit of each byte answers a question about that byte. They are computed on the low
 * seven bits, where no sum carries into the next byte.
 */
final class Lexer {
    static final int DOUBT = -1;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH = 0x0101010101010101L;
    private static final long TOP = EACH << 7;
    private static final long LOW = 0x7F * EACH;
    private static final long MIX = 0x9E3779B97F4A7C15L;
    private static final List<String> ENTITIES = List.of("&amp;", "&lt;", "&gt;", "&quot;", "&apos;");

    enum Encoding {
        UTF_8,
        ONE_BYTE
    }

    private final byte[] bytes;
    private final int lastWord;
    private final Encoding encoding;
    private final @Nullable String original;

    /** Of the name that {@link #name} read last. Equal names have equal hashes. */
    long nameHash;

    /**
     * @param bytes at least eight
     * @param original the text that the bytes stand for, with {@code ?} for each character past U+00FF
     */
    Lexer(byte[] bytes, Encoding encoding, @Nullable String original) {
        this.bytes = bytes;
        this.lastWord = bytes.length - Long.BYTES;
        this.encoding = encoding;
        this.original = original;
    }

    int length() {
        return bytes.length;
    }

    /** Throws for a position past the end, which only a truncated document can reach. */
    int at(int position) {
        return bytes[position] & 0xFF;
    }

    /** The eight bytes from that position on, with zeros past the end. */
    long word(int position) {
        return position <= lastWord ? (long) WORDS.get(bytes, position) : tail(position);
    }

    private long tail(int position) {
        return position < bytes.length ? (long) WORDS.get(bytes, lastWord) >>> (8 * (position - lastWord)) : 0;
    }

    private static long isNot(long low, char c) {
        return (low ^ (c * EACH)) + LOW;
    }

    private static long isAtLeast(long low, char c) {
        return low + (0x80 - c) * EACH;
    }

    /** Setting one bit makes a tab look like a carriage return, so one test finds both. */
    private static long isCharacter(long low) {
        return isAtLeast(low, ' ') | ~(isNot(low, '\n') & isNot(low | (4 * EACH), '\r'));
    }

    private static int firstByte(long mask) {
        return Long.numberOfTrailingZeros(mask) >>> 3;
    }

    /** Up to the next {@code <}. */
    int text(int start) {
        int position = at(start) == '\n' ? indentation(start + 1) : start;
        return at(position) == '<' ? position : anyText(position);
    }

    private int indentation(int start) {
        for (int position = start; ; position += Long.BYTES) {
            long others = word(position) ^ (' ' * EACH);
            if (others != 0) {
                return position + firstByte(others);
            }
        }
    }

    private int anyText(int start) {
        int position = start;
        while (true) {
            long word = word(position);
            long low = word & LOW;
            // Setting one bit makes < look like >, so one test finds both. A > matters because it must not follow ]].
            long stops = (word | ~(isCharacter(low) & isNot(low | (2 * EACH), '>') & isNot(low, '&'))) & TOP;
            if (stops == 0) {
                position += Long.BYTES;
                continue;
            }
            position += firstByte(stops);
            int stop = at(position);
            if (stop == '<') {
                return position;
            }
            if (stop == '>' && position >= start + 2 && sees(position - 2, "]]")) {
                return DOUBT;
            }
            position = stop == '&' ? reference(position) : character(position);
            if (position == DOUBT) {
                return DOUBT;
            }
        }
    }

    /** From after the opening quote to after the closing one. */
    int attributeValue(int start, int quote) {
        long quotes = quote * EACH;
        int position = start;
        while (true) {
            long word = word(position);
            long low = word & LOW;
            long stops =
                    (word | ~(isAtLeast(low, ' ') & ((low ^ quotes) + LOW) & isNot(low, '<') & isNot(low, '&'))) & TOP;
            if (stops == 0) {
                position += Long.BYTES;
                continue;
            }
            position += firstByte(stops);
            int stop = at(position);
            if (stop == quote) {
                return position + 1;
            }
            position = stop == '<' ? DOUBT : stop == '&' ? reference(position) : character(position);
            if (position == DOUBT) {
                return DOUBT;
            }
        }
    }

    /** To after the first {@code terminator}, as in a comment or a CDATA section. */
    int through(int start, String terminator) {
        int position = start;
        while (position != DOUBT) {
            long word = word(position);
            long low = word & LOW;
            long stops = (word | ~(isCharacter(low) & isNot(low, terminator.charAt(0)))) & TOP;
            if (stops == 0) {
                position += Long.BYTES;
                continue;
            }
            position += firstByte(stops);
            if (sees(position, terminator)) {
                return position + terminator.length();
            }
            position = character(position);
        }
        return DOUBT;
    }

    /** An ASCII name without a colon. What follows it is for the caller to check. */
    int name(int start) {
        long word = word(start);
        int first = (int) word & 0xFF;
        if (first < 'A') {
            return DOUBT;
        }
        long hash = 0;
        for (int position = start; ; position += Long.BYTES, word = word(position)) {
            long low = word & LOW;
            long lower = low | (0x20 * EACH);
            long letters = isAtLeast(lower, 'a') & ~isAtLeast(lower, '{');
            long digitsAndMarks = isAtLeast(low, '-') & ~isAtLeast(low, ':') & isNot(low, '/');
            long stops = (word | ~(letters | digitsAndMarks | ~isNot(low, '_'))) & TOP;
            if (stops != 0) {
                nameHash = (hash ^ (word & (((stops & -stops) >>> 7) - 1))) * MIX;
                int end = position + firstByte(stops);
                return end == start ? DOUBT : end;
            }
            hash = Long.rotateLeft((hash ^ word) * MIX, 29);
        }
    }

    static long hashOf(String name) {
        Lexer lexer =
                new Lexer((name + " ".repeat(Long.BYTES)).getBytes(StandardCharsets.US_ASCII), Encoding.ONE_BYTE, null);
        lexer.name(0);
        return lexer.nameHash;
    }

    boolean seesEqualsAndQuote(int position) {
        return (short) word(position) == ('=' | '"' << 8);
    }

    int space(int start) {
        int position = start;
        while (isSpace(at(position))) {
            position++;
        }
        return position;
    }

    static boolean isSpace(int c) {
        return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r');
    }

    /** Whether the bytes at {@code position} repeat {@code length} earlier ones. */
    boolean repeats(int earlier, int position, int length) {
        if (length <= Long.BYTES) {
            return (word(earlier) ^ word(position)) << (Long.SIZE - 8 * length) == 0;
        }
        return position + length <= bytes.length
                && Arrays.equals(bytes, earlier, earlier + length, bytes, position, position + length);
    }

    /** @param name at least eight bytes long */
    boolean has(byte[] name, int position) {
        int last = name.length - Long.BYTES;
        long differences = (long) WORDS.get(name, last) ^ word(position + last);
        for (int i = 0; i < last; i += Long.BYTES) {
            differences |= (long) WORDS.get(name, i) ^ word(position + i);
        }
        return differences == 0;
    }

    boolean sees(int position, String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            if (at(position + i) != ascii.charAt(i)) {
                return false;
            }
        }
        return original == null || original.startsWith(ascii, position);
    }

    String ascii(int start, int end) {
        return new String(bytes, start, Math.min(end, bytes.length) - start, StandardCharsets.ISO_8859_1);
    }

    private int reference(int start) {
        if (at(start + 1) != '#') {
            for (String entity : ENTITIES) {
                if (sees(start, entity)) {
                    return start + entity.length();
                }
            }
            return DOUBT;
        }
        int radix = at(start + 2) == 'x' ? 16 : 10;
        int position = start + (radix == 16 ? 3 : 2);
        int code = 0;
        for (; code <= Character.MAX_CODE_POINT && Character.digit(at(position), radix) >= 0; position++) {
            code = code * radix + Character.digit(at(position), radix);
        }
        return at(position) == ';' && isAllowed(code) ? position + 1 : DOUBT;
    }

    private int character(int start) {
        int lead = at(start);
        if (lead < 0x80 || encoding == Encoding.ONE_BYTE) {
            return isAllowed(lead) ? start + 1 : DOUBT;
        }
        int length = Integer.numberOfLeadingZeros(~(lead << 24));
        int code = lead & (0x7F >> length);
        for (int i = 1; i < length; i++) {
            if ((at(start + i) & 0xC0) != 0x80) {
                return DOUBT;
            }
            code = (code << 6) | (at(start + i) & 0x3F);
        }
        boolean shortest = length == (code < 0x80 ? 0 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4);
        return shortest && isAllowed(code) ? start + length : DOUBT;
    }

    private static boolean isAllowed(int code) {
        return code < ' '
                ? isSpace(code)
                : code < 0xD800 || (code >= 0xE000 && code < 0xFFFE) || (code >= 0x10000 && code <= 0x10FFFF);
    }
}
