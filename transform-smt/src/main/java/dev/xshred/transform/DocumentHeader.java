package dev.xshred.transform;

import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.finding.Finding;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * All that XmlSourceConnector says about a document, beside the XML in the record's value. On a tombstone it gives the
 * delete's version and time.
 *
 * <p>It is one header, in the form of a URL's query. Connect's default header converter guesses a type for each header
 * that it reads, which would turn a column's {@code 007} into 7; in this form it finds nothing to guess at.
 *
 * @param key a copy of the record's key, which mismatched key converters cannot alter
 * @param refusal why the source held the document back, if it did
 * @param maxRecordBytes the largest record that the source's producer takes
 */
public record DocumentHeader(
        String key,
        @Nullable SourceVersion version,
        Instant readAt,
        Content content,
        @Nullable Finding refusal,
        Map<String, @Nullable String> source,
        int maxRecordBytes) {

    public static final String NAME = "xshred";

    private static final String FORMAT = "1";
    private static final String SOURCE = "source.";

    /** What the record's value is. */
    public enum Content {
        /** Text that is already decoded. As bytes it is UTF-8, whatever its declaration says. */
        TEXT,
        BINARY,
        /** Empty, and not null, so that compaction does not take the record for a delete. */
        NONE
    }

    public String encode() {
        Map<String, @Nullable String> entries = new LinkedHashMap<>();
        entries.put("format", FORMAT);
        entries.put("key", key);
        entries.put("content", content.name().toLowerCase(Locale.ROOT));
        entries.put("read_at", readAt.toString());
        entries.put("max_record_bytes", Integer.toString(maxRecordBytes));
        if (version != null) {
            entries.put("version_scheme", version.scheme());
            entries.put("version_position", version.position());
        }
        if (refusal != null) {
            entries.put("refusal", refusal.code());
            entries.put("reason", refusal.message());
        }
        source.forEach((name, value) -> entries.put(SOURCE + name, value));
        StringJoiner query = new StringJoiner("&");
        entries.forEach((name, value) -> query.add(escape(name) + (value == null ? "" : "=" + escape(value))));
        return query.toString();
    }

    /** Null for a record that another producer wrote. */
    public static @Nullable DocumentHeader of(ConnectRecord<?> record) {
        Header header = record.headers().lastWithName(NAME);
        Object value = header == null ? null : header.value();
        return value == null ? null : parse(value);
    }

    /** @param value the header's, as text or bytes */
    public static DocumentHeader parse(Object value) {
        try {
            return decode(value instanceof byte[] bytes ? new String(bytes, StandardCharsets.UTF_8) : value.toString());
        } catch (IllegalArgumentException e) {
            throw new UnreadableRecord("the header " + NAME + " is not in the format that XmlSourceConnector writes");
        }
    }

    private static DocumentHeader decode(String query) {
        Map<String, @Nullable String> entries = new HashMap<>();
        Map<String, @Nullable String> source = new HashMap<>();
        for (String entry : query.split("&", -1)) {
            int equals = entry.indexOf('=');
            String name = unescape(equals < 0 ? entry : entry.substring(0, equals));
            String value = equals < 0 ? null : unescape(entry.substring(equals + 1));
            if (name.startsWith(SOURCE)) {
                source.put(name.substring(SOURCE.length()), value);
            } else {
                entries.put(name, value);
            }
        }
        Fields fields = new Fields.OfMap(entries);
        if (!FORMAT.equals(fields.required("format", String.class))) {
            throw new UnreadableRecord("the header " + NAME + " has another format than " + FORMAT
                    + "; run the same xshred at the source and the sink, and replay the topic");
        }
        String scheme = fields.text("version_scheme");
        String refusal = fields.text("refusal");
        return new DocumentHeader(
                fields.required("key", String.class),
                scheme == null ? null : new SourceVersion(scheme, fields.required("version_position", String.class)),
                fields.time("read_at"),
                Content.valueOf(fields.required("content", String.class).toUpperCase(Locale.ROOT)),
                refusal == null ? null : Finding.of(refusal, fields.required("reason", String.class)),
                source,
                Integer.parseInt(fields.required("max_record_bytes", String.class)));
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    private static String unescape(String text) {
        return URLDecoder.decode(text, StandardCharsets.UTF_8);
    }

    /** Leaves out the source's columns, which may be personal data. */
    @Override
    public String toString() {
        return "Header of " + key;
    }
}
