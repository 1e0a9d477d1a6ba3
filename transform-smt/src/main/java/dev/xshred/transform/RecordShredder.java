package dev.xshred.transform;

import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.RowSet;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.jspecify.annotations.Nullable;

/** Finds out what a record of any supported shape says about its source row, and shreds the document in it. */
final class RecordShredder {
    private static final String RESELECT = " Have Debezium re-select the column, with ReselectColumnsPostProcessor.";

    private static final int FRAMING_BYTES = 8;
    private static final Pattern WIDE_START =
            Pattern.compile("\\x00[<\\s]\\x00|\\x00{2}(\\xFE\\xFF|\\x00[<\\s]\\x00{3})");

    private final Function<Document, RowSet> shredder;
    private final Set<String> sourceColumns;
    private final RowReader rows;
    private final List<String> keyFields;
    private final FieldTypes types;

    RecordShredder(Function<Document, RowSet> shredder, Set<String> sourceColumns, TransformConfig config) {
        this.shredder = shredder;
        this.sourceColumns = sourceColumns;
        this.types = config.fieldTypes();
        this.keyFields = config.keyFields();
        this.rows = new RowReader(config.field(), sourceColumns, types, config.placeholder());
    }

    /** The source row that a record refers to, and its version. */
    private record Heading(@Nullable String key, @Nullable SourceVersion version, Instant readAt) {
        Change rejected(Finding reason, @Nullable Xml xml, Map<String, @Nullable String> source) {
            return new Change.Upsert(key, version, readAt, new RowSet.Rejected(null, List.of(reason)), xml, source);
        }

        Change rejected(String code, String message) {
            return rejected(Finding.of(code, message), null, Map.of());
        }
    }

    Change shred(ConnectRecord<?> record) {
        try {
            return dispatch(record);
        } catch (RuntimeException e) {
            // No record may stop the task. Only our own messages are kept, since others may quote the record.
            String reason = e instanceof UnreadableRecord known
                    ? known.reason()
                    : "the record is malformed (" + e.getClass().getSimpleName() + ")";
            // Without a key, the sink records it in the ledger under its topic, partition and offset.
            return new Heading(null, null, RowSetFormat.readAt(record)).rejected(FindingCode.UNREADABLE_RECORD, reason);
        }
    }

    private Change dispatch(ConnectRecord<?> record) {
        DocumentHeader header = DocumentHeader.of(record);
        if (header != null && Fields.of(record.value()) == null) {
            return fromOurSource(header, record.value());
        }
        Object value = JsonRecords.unwrap(record.value());
        Fields fields = Fields.of(value);
        if (fields != null) {
            return RowSetFormat.isRowSet(fields)
                    ? shredAgain(RowSetFormat.readWithoutRows(fields))
                    : fromRow(record, RowEvent.of(fields));
        }
        if (header != null) {
            return fromOurSource(header, value);
        }
        Heading heading = new Heading(RecordKeys.of(record, types), null, RowSetFormat.readAt(record));
        if (value == null && heading.key() != null) {
            return new Change.Delete(heading.key(), null, heading.readAt());
        }
        Xml xml = value == null ? null : RowReader.xmlOf(value);
        if (xml != null && isOfRegistry(record, xml)) {
            // The key may be in the registry's format too, so identify the record by its topic, partition and offset.
            return new Heading(null, null, heading.readAt())
                    .rejected(
                            FindingCode.UNREADABLE_RECORD,
                            "the record is in a schema registry's format, such as Avro: give the sink the key.converter and value.converter that wrote it, and replay the topic");
        }
        return document(heading, xml, Map.of());
    }

    /**
     * Whether the record is in a schema registry's format. Apicurio names the schema in a header. Others start with a
     * zero byte and the schema's id, which must be told apart from XML in UTF-16 or UTF-32.
     */
    private static boolean isOfRegistry(ConnectRecord<?> record, Xml xml) {
        String start = xml instanceof Xml.Bytes raw
                ? new String(raw.bytes(), 0, Math.min(raw.length(), FRAMING_BYTES), StandardCharsets.ISO_8859_1)
                : ((Xml.Text) xml).text();
        return (start.startsWith("\0") && !WIDE_START.matcher(start).lookingAt())
                || (!start.startsWith("<")
                        && Stream.of("globalId", "contentId")
                                .anyMatch(id -> record.headers().lastWithName("apicurio.value." + id) != null));
    }

    private Change fromOurSource(DocumentHeader header, @Nullable Object value) {
        Heading heading = new Heading(header.key(), header.version(), header.readAt());
        if (value == null) {
            return new Change.Delete(header.key(), header.version(), header.readAt());
        }
        if (header.refusal() != null) {
            return heading.rejected(header.refusal(), null, header.source());
        }
        if (header.content() == DocumentHeader.Content.NONE) {
            return document(heading, null, header.source());
        }
        Xml xml = RowReader.xmlOf(value);
        if (header.content() == DocumentHeader.Content.BINARY && xml instanceof Xml.Text) {
            return heading.rejected(
                    FindingCode.UNREADABLE_RECORD,
                    "the source column is binary: set value.converter to ByteArrayConverter");
        }
        if (header.content() == DocumentHeader.Content.TEXT && xml instanceof Xml.Bytes bytes) {
            xml = Xml.of(new String(bytes.bytes(), StandardCharsets.UTF_8));
        }
        return document(heading, xml, header.source());
    }

    private Change fromRow(ConnectRecord<?> record, RowEvent event) {
        Fields row = event.row();
        String key = row == null || keyFields.isEmpty()
                ? RecordKeys.of(record, types)
                : RecordKeys.of(row, keyFields, types);
        Heading heading = new Heading(
                key, event.version(), Objects.requireNonNullElseGet(event.readAt(), () -> RowSetFormat.readAt(record)));
        if (event.kind() == RowEvent.Kind.DELETED) {
            return key == null
                    ? heading.rejected(
                            FindingCode.UNREADABLE_RECORD, "a delete has no key: give the table one, or set key.field")
                    : new Change.Delete(key, heading.version(), heading.readAt());
        }
        if (event.kind() == RowEvent.Kind.OTHER || row == null) {
            return heading.rejected(
                    FindingCode.UNSUPPORTED_EVENT,
                    "the event names no row; after a truncate, xshred verify finds the deletes");
        }
        try {
            return written(heading, row);
        } catch (UnreadableRecord e) {
            return heading.rejected(FindingCode.UNREADABLE_RECORD, e.reason());
        }
    }

    private Change written(Heading heading, Fields row) {
        Xml xml = rows.xml(row);
        if (rows.isPlaceholder(xml)) {
            return heading.key() == null || rows.readsSource()
                    ? heading.rejected(
                            FindingCode.UNAVAILABLE_VALUE,
                            "Debezium left out the XML, as it did not change." + RESELECT)
                    : new Change.Unchanged(heading.key(), heading.version(), heading.readAt());
        }
        String unavailable = rows.unavailableColumn(row);
        if (unavailable != null) {
            Finding reason = Finding.of(
                    FindingCode.UNAVAILABLE_VALUE, "Debezium left out the column " + unavailable + "." + RESELECT);
            return heading.rejected(reason, xml, rows.source(row));
        }
        return document(heading, xml, rows.source(row));
    }

    // A row set from a source's chain, which is how such a topic is replayed under a new contract.
    private Change shredAgain(Change change) {
        if (!(change instanceof Change.Upsert upsert)
                || (upsert.xml() == null && upsert.rows() instanceof RowSet.Rejected)) {
            return change;
        }
        Heading heading = new Heading(upsert.sourceKey(), upsert.version(), upsert.readAt());
        return upsert.xml() == null
                ? heading.rejected(
                        FindingCode.UNREADABLE_RECORD,
                        "the row set had no room for its XML, so it cannot be shredded again")
                : document(heading, upsert.xml(), upsert.source());
    }

    // An accepted document keeps only what the contract read, as on every other route. A rejected one keeps all its
    // columns, since a retry under a fixed contract may read others.
    private Change document(Heading heading, @Nullable Xml xml, Map<String, @Nullable String> columns) {
        Map<String, @Nullable String> source = readByContract(columns);
        RowSet rowSet = shredder.apply(new Document(heading.key(), xml, source));
        if (rowSet instanceof RowSet.Rejected) {
            source.putAll(columns);
        }
        return new Change.Upsert(heading.key(), heading.version(), heading.readAt(), rowSet, xml, source);
    }

    // PostgreSQL folds a column's name to lower case, whatever the query and the contract wrote.
    private Map<String, @Nullable String> readByContract(Map<String, @Nullable String> columns) {
        Map<String, @Nullable String> source = new HashMap<>();
        for (String wanted : sourceColumns) {
            String name = new Fields.OfMap(columns).find(wanted);
            if (name != null) {
                source.put(wanted, columns.get(name));
            }
        }
        return source;
    }
}
