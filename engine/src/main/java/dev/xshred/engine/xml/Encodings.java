package dev.xshred.engine.xml;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which encoding a document's bytes are in, apart from what it declares. */
public final class Encodings {
    /** The UTF-32LE byte order mark starts with the UTF-16LE one, so UTF-32 is tested first. */
    private static final List<Charset> WITH_MARK = Stream.of("UTF-8", "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE")
            .map(Charset::forName)
            .toList();

    private static final Charset LATIN_1 = new Latin1();

    private Encodings() {}

    /**
     * Treats ISO-8859-1 as windows-1252, as browsers do: files with that label usually have dashes and euro signs where
     * the standard has control characters. Throws {@link IllegalArgumentException} for an unknown name.
     */
    public static Charset named(String name) {
        Charset charset = Charset.forName(name);
        return charset.equals(StandardCharsets.ISO_8859_1) ? LATIN_1 : charset;
    }

    /** The encoding that a byte order mark at the start names, if there is one. */
    public static @Nullable Charset marked(byte[] bytes) {
        for (Charset charset : bytes.length < 2 || bytes[0] == '<' ? List.<Charset>of() : WITH_MARK) {
            byte[] mark = "\uFEFF".getBytes(charset);
            if (bytes.length >= mark.length && Arrays.equals(bytes, 0, mark.length, mark, 0, mark.length)) {
                return charset;
            }
        }
        return null;
    }

    /** The JDK's windows-1252 refuses five bytes, which ISO-8859-1 and browsers take for control characters. */
    private static final class Latin1 extends Charset {
        static final Charset WINDOWS = Charset.forName("windows-1252");

        private final char[] characters = new char[256];

        Latin1() {
            super(WINDOWS.name(), null);
            for (int code = 0; code < characters.length; code++) {
                char decoded = new String(new byte[] {(byte) code}, WINDOWS).charAt(0);
                characters[code] = decoded == '\uFFFD' ? (char) code : decoded;
            }
        }

        @Override
        public boolean contains(Charset other) {
            return WINDOWS.contains(other);
        }

        @Override
        public CharsetEncoder newEncoder() {
            return WINDOWS.newEncoder();
        }

        @Override
        public CharsetDecoder newDecoder() {
            return new CharsetDecoder(this, 1, 1) {
                @Override
                protected CoderResult decodeLoop(ByteBuffer in, CharBuffer out) {
                    while (in.hasRemaining() && out.hasRemaining()) {
                        out.put(characters[in.get() & 0xFF]);
                    }
                    return in.hasRemaining() ? CoderResult.OVERFLOW : CoderResult.UNDERFLOW;
                }
            };
        }
    }
}
