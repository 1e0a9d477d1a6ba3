package dev.xshred.database;

import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Xml;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a document has changed. Two checksums that processors compute in hardware cost a small part of what a
 * cryptographic hash would, and together miss one change in 2^64. They are no defence against a forger.
 */
public final class ContentHash {
    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();

    private ContentHash() {}

    /** Text and its UTF-8 bytes have the same hash. Null if there is no XML. */
    public static @Nullable String of(@Nullable Xml xml, Map<String, @Nullable String> source) {
        if (xml == null) {
            return null;
        }
        ContentHash hash = new ContentHash();
        hash.add(xml instanceof Xml.Bytes raw ? raw.bytes() : utf8(((Xml.Text) xml).text()));
        new TreeMap<>(source)
                .forEach((name, value) -> hash.add(utf8("\0" + name + (value == null ? "" : "\0=" + value))));
        return hash.toString();
    }

    /** Tells a record from another at the same offset, whatever contract it is shredded under. */
    public static String ofRecord(long timestamp, Change change) {
        String content = change instanceof Change.Upsert upsert ? of(upsert.xml(), Map.of()) : null;
        return ofText(timestamp + "\0" + change.sourceKey() + "\0" + content);
    }

    public static String ofText(String text) {
        ContentHash hash = new ContentHash();
        hash.add(utf8(text));
        return hash.toString();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    private void add(byte[] bytes) {
        first.update(bytes);
        second.update(bytes);
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(first.getValue() << Integer.SIZE | second.getValue());
    }

    /** A 63-bit hash of a name, for use as the id of an advisory lock. */
    public static long asNumber(String name) {
        return HexFormat.fromHexDigitsToLong(ofText(name)) >>> 1;
    }
}
