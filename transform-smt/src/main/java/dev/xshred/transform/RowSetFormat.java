package dev.xshred.transform;

import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.UnreadPath;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.rows.RowSet;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Change} as the value of a Connect record, and back. No field has a default, so no converter can put one in
 * place of a null. Thread-safe.
 */
public final class RowSetFormat {
    private static final int VERSION = 1;

    private static final String FORMAT = "xshred_row_set";
    private static final String LAYOUT = "layout";
    private static final String OP = "op";
    private static final String SOURCE_KEY = "source_key";
    private static final String VERSION_SCHEME = "version_scheme";
    private static final String VERSION_POSITION = "version_position";
    private static final String READ_AT = "read_at";
    private static final String KEY = "key";
    private static final String TABLES = "tables";
    private static final String FINDINGS = "findings";
    private static final String SKIPPED = "skipped";
    private static final String UNREAD = "unread";
    private static final String XML_TEXT = "xml_text";
    private static final String XML_BYTES = "xml_bytes";
    private static final String SOURCE = "source";

    private static final String UPSERT = "upsert";
    private static final String REJECT = "reject";
    private static final String DELETE = "delete";
    private static final String UNCHANGED = "unchanged";

    private static final Schema FINDING = SchemaBuilder.struct()
            .name("xshred.Finding")
            .field("code", Schema.STRING_SCHEMA)
            .field("table", Schema.OPTIONAL_STRING_SCHEMA)
            .field("column", Schema.OPTIONAL_STRING_SCHEMA)
            .field("path", Schema.OPTIONAL_STRING_SCHEMA)
            .field("message", Schema.STRING_SCHEMA)
            .field("value", Schema.OPTIONAL_STRING_SCHEMA)
            .build();

    private final TablesFormat tables;
    private final Schema schema;

    public RowSetFormat(Layout layout) {
        tables = new TablesFormat(layout);
        schema = SchemaBuilder.struct()
                .name("xshred.RowSet")
                .version(VERSION)
                .field(FORMAT, Schema.INT32_SCHEMA)
                .field(LAYOUT, Schema.STRING_SCHEMA)
                .field(OP, Schema.STRING_SCHEMA)
                .field(SOURCE_KEY, Schema.OPTIONAL_STRING_SCHEMA)
                .field(VERSION_SCHEME, Schema.OPTIONAL_STRING_SCHEMA)
                .field(VERSION_POSITION, Schema.OPTIONAL_STRING_SCHEMA)
                .field(READ_AT, Schema.STRING_SCHEMA)
                .field(KEY, Schema.OPTIONAL_STRING_SCHEMA)
                .field(TABLES, tables.schema())
                .field(FINDINGS, SchemaBuilder.array(FINDING).optional().build())
                .field(SKIPPED, optionalMapOf(Schema.INT32_SCHEMA))
                .field(XML_TEXT, Schema.OPTIONAL_STRING_SCHEMA)
                .field(XML_BYTES, Schema.OPTIONAL_BYTES_SCHEMA)
                .field(SOURCE, optionalMapOf(Schema.OPTIONAL_STRING_SCHEMA))
                .field(UNREAD, Schema.OPTIONAL_STRING_SCHEMA)
                .build();
    }

    public Schema schema() {
        return schema;
    }

    /** Costs nothing until something other than {@link #read} looks into the result. */
    public Struct write(Change change) {
        return new LazyRowSet(this, () -> change, 0, 0);
    }

    /**
     * Reads a Struct, or the maps and lists that JsonConverter gives without schemas. A tombstone is a delete.
     *
     * @throws DataException if the value is not a row set, or holds rows of another layout: a configuration error
     */
    public Change read(ConnectRecord<?> record) {
        Object value = record.value();
        if (value instanceof LazyRowSet lazy && lazy.isUntouched()) {
            requireLayout(lazy.format().tables.fingerprint());
            return lazy.change();
        }
        String key = value == null ? RecordKeys.of(record, FieldTypes.NONE) : null;
        if (key != null) {
            return new Change.Delete(key, null, readAt(record));
        }
        Fields fields = Fields.of(JsonRecords.unwrap(value));
        if (fields == null || !isRowSet(fields)) {
            throw new DataException("A record of topic " + record.topic() + " is not a row set. Put ShredXml"
                    + " in the sink's transforms. If it ran at the source, give the sink the source's converter.");
        }
        Change change = readWithoutRows(fields);
        return change instanceof Change.Upsert upsert && hasRows(fields) ? withRows(upsert, fields) : change;
    }

    /** The record's timestamp, or else now: the fallback for a record that carries no time of reading. */
    static Instant readAt(ConnectRecord<?> record) {
        Long timestamp = record.timestamp();
        return timestamp == null ? Instant.now() : Instant.ofEpochMilli(timestamp);
    }

    static boolean isRowSet(Fields fields) {
        return fields.get(FORMAT) instanceof Number;
    }

    private static boolean hasRows(Fields fields) {
        return UPSERT.equals(fields.get(OP));
    }

    /** Reads a row set of any layout. An accepted document comes with no tables. */
    static Change readWithoutRows(Fields fields) {
        int format = fields.required(FORMAT, Number.class).intValue();
        if (format != VERSION) {
            throw new UnreadableRecord("the row set has format " + format + ", and this xshred reads format " + VERSION
                    + "; run the same xshred at the source and the sink, and replay the topic");
        }
        String scheme = fields.text(VERSION_SCHEME);
        SourceVersion version =
                scheme == null ? null : new SourceVersion(scheme, fields.required(VERSION_POSITION, String.class));
        Instant readAt = fields.time(READ_AT);
        return switch (fields.required(OP, String.class)) {
            case DELETE -> new Change.Delete(fields.required(SOURCE_KEY, String.class), version, readAt);
            case UNCHANGED -> new Change.Unchanged(fields.required(SOURCE_KEY, String.class), version, readAt);
            case UPSERT, REJECT ->
                new Change.Upsert(fields.text(SOURCE_KEY), version, readAt, rows(fields), xml(fields), source(fields));
            default -> throw new UnreadableRecord("the row set has an unknown op");
        };
    }

    private Change withRows(Change.Upsert upsert, Fields fields) {
        requireLayout(fields.required(LAYOUT, String.class));
        RowSet.Accepted head = (RowSet.Accepted) upsert.rows();
        RowSet rows = new RowSet.Accepted(
                head.key(), tables.read(fields.nested(TABLES)), head.findings(), head.skipped(), head.unread());
        return new Change.Upsert(
                upsert.sourceKey(), upsert.version(), upsert.readAt(), rows, upsert.xml(), upsert.source());
    }

    private void requireLayout(String fingerprint) {
        if (!tables.fingerprint().equals(fingerprint)) {
            throw new DataException("A row set was made under a contract with other tables or columns than the sink's."
                    + " Put ShredXml in the sink's transforms with the sink's own contract:"
                    + " it also shreds row sets from the source again.");
        }
    }

    private static RowSet rows(Fields fields) {
        List<Finding> findings = fields.list(FINDINGS).stream()
                .map(finding -> new Finding(
                        finding.required("code", String.class),
                        finding.text("table"),
                        finding.text("column"),
                        finding.text("path"),
                        finding.required("message", String.class),
                        finding.text("value")))
                .toList();
        if (!hasRows(fields) && findings.isEmpty()) {
            throw new UnreadableRecord("the row set is marked as rejected but has no findings");
        }
        List<UnreadPath> unread = Objects.requireNonNullElse(fields.text(UNREAD), "")
                .lines()
                .map(path -> new UnreadPath(path, false))
                .toList();
        if (!hasRows(fields)) {
            return new RowSet.Rejected(fields.text(KEY), findings, unread);
        }
        Fields counts = fields.nested(SKIPPED);
        Map<String, Integer> skipped = new HashMap<>();
        for (String name : counts.names()) {
            skipped.put(name, counts.required(name, Number.class).intValue());
        }
        return new RowSet.Accepted(fields.required(KEY, String.class), List.of(), findings, skipped, unread);
    }

    private static @Nullable Xml xml(Fields fields) {
        String text = fields.text(XML_TEXT);
        if (text != null) {
            return Xml.of(text);
        }
        Object bytes = fields.get(XML_BYTES);
        return bytes == null ? null : Xml.of(FieldTypes.bytes(bytes));
    }

    private static Map<String, @Nullable String> source(Fields fields) {
        Fields columns = fields.nested(SOURCE);
        Map<String, @Nullable String> source = new HashMap<>();
        for (String name : columns.names()) {
            source.put(name, columns.text(name));
        }
        return source;
    }

    void fill(Struct struct, Change change) {
        struct.put(FORMAT, VERSION)
                .put(LAYOUT, tables.fingerprint())
                .put(SOURCE_KEY, change.sourceKey())
                .put(READ_AT, change.readAt().toString());
        SourceVersion version = change.version();
        if (version != null) {
            struct.put(VERSION_SCHEME, version.scheme()).put(VERSION_POSITION, version.position());
        }
        if (change instanceof Change.Upsert upsert) {
            fillDocument(struct, upsert);
        } else {
            struct.put(OP, change instanceof Change.Delete ? DELETE : UNCHANGED);
        }
    }

    private void fillDocument(Struct struct, Change.Upsert upsert) {
        RowSet rows = upsert.rows();
        struct.put(KEY, rows.key())
                .put(SOURCE, upsert.source())
                .put(FINDINGS, rows.findings().stream().map(RowSetFormat::write).toList());
        String unread = rows.unread().stream()
                .filter(path -> !path.isIgnored())
                .map(UnreadPath::path)
                .collect(Collectors.joining("\n"));
        struct.put(UNREAD, unread.isEmpty() ? null : unread);
        if (rows instanceof RowSet.Accepted accepted) {
            struct.put(OP, UPSERT).put(TABLES, tables.write(accepted.tables())).put(SKIPPED, accepted.skipped());
        } else {
            struct.put(OP, REJECT);
        }
        if (upsert.xml() instanceof Xml.Text text) {
            struct.put(XML_TEXT, text.text());
        } else if (upsert.xml() instanceof Xml.Bytes bytes) {
            struct.put(XML_BYTES, bytes.bytes());
        }
    }

    private static Struct write(Finding finding) {
        return new Struct(FINDING)
                .put("code", finding.code())
                .put("table", finding.table())
                .put("column", finding.column())
                .put("path", finding.path())
                .put("message", finding.message())
                .put("value", finding.value());
    }

    private static Schema optionalMapOf(Schema values) {
        return SchemaBuilder.map(Schema.STRING_SCHEMA, values).optional().build();
    }
}
