package dev.xshred.engine.document;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** A document's content. Text is parsed as text, whatever its declaration says; bytes go to the parser as bytes. */
public sealed interface Xml {
    static Xml of(String text) {
        return new Text(text);
    }

    /** Does not copy the array, so the caller must not change it afterwards. */
    static Xml of(byte[] bytes) {
        return new Bytes(bytes);
    }

    /** In characters or bytes. */
    int length();

    /** The expected length after gzip decompression, which determines the memory allowed for shredding. */
    default int unpackedLength() {
        return length();
    }

    /** Text is measured in UTF-8. */
    default boolean isLargerThan(int bytes) {
        if (length() > bytes) {
            return true;
        }
        // A character takes three bytes at most, and half of a surrogate pair two.
        return this instanceof Text text
                && 3L * text.length() > bytes
                && text.text()
                                .chars()
                                .mapToLong(c -> c < 0x80 ? 1 : c < 0x800 || Character.isSurrogate((char) c) ? 2 : 3)
                                .sum()
                        > bytes;
    }

    record Text(String text) implements Xml {
        private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

        /** With no half of a surrogate pair. An encoder would turn that into a question mark; for U+FFFF the parser rejects it. */
        public String encodable() {
            for (int i = 0; i < text.length(); i++) {
                if (Character.isSurrogate(text.charAt(i))) {
                    return LONE_SURROGATE.matcher(text).replaceAll("\uFFFF");
                }
            }
            return text;
        }

        public byte[] utf8() {
            return encodable().getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public String toString() {
            return "XML of " + length() + " characters";
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // Documents are too large to copy, and are never compared.
    record Bytes(byte[] bytes) implements Xml {
        @Override
        public int length() {
            return bytes.length;
        }

        @Override
        public String toString() {
            return "XML of " + length() + " bytes";
        }

        public boolean isGzip() {
            return bytes.length > Integer.BYTES && bytes[0] == (byte) 0x1F && bytes[1] == (byte) 0x8B;
        }

        /** The last four bytes of a gzip stream hold its uncompressed size. */
        @Override
        public int unpackedLength() {
            return isGzip()
                    ? Math.max(
                            bytes.length,
                            ByteBuffer.wrap(bytes)
                                    .order(ByteOrder.LITTLE_ENDIAN)
                                    .getInt(bytes.length - Integer.BYTES))
                    : bytes.length;
        }
    }
}
