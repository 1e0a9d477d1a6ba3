package dev.xshred.source;

import dev.xshred.database.source.SourceRow;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.transform.Converters;
import dev.xshred.transform.DocumentHeader;
import dev.xshred.transform.DocumentHeader.Content;
import dev.xshred.transform.JsonSize;
import dev.xshred.transform.ShredSettings;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.jspecify.annotations.Nullable;

/** One record for each source row: its key, its XML, and a {@link DocumentHeader}. */
final class DocumentRecords implements Emitter {
    private final String topic;
    private final int maxDocumentBytes;
    private final int maxRecordBytes;
    private final boolean keyAsBytes;
    private final boolean valueAsBytes;
    private final boolean valueAsPlainText;

    DocumentRecords(SourceConfig config) {
        topic = config.topic();
        maxDocumentBytes = config.maxDocumentBytes();
        maxRecordBytes = config.maxRecordBytes();
        keyAsBytes = config.uses(Converters.KEY, Converters.BYTES);
        valueAsBytes = config.uses(Converters.VALUE, Converters.BYTES);
        valueAsPlainText = config.uses(Converters.VALUE, Converters.STRING);
    }

    @Override
    public List<Message> emit(SourceRow row) {
        Xml xml = row.document().xml();
        Content content = xml == null ? Content.NONE : xml instanceof Xml.Text ? Content.TEXT : Content.BINARY;
        SchemaAndValue value = xml instanceof Xml.Bytes bytes
                ? new SchemaAndValue(Schema.BYTES_SCHEMA, bytes.bytes())
                : text(xml instanceof Xml.Text text ? text.encodable() : "", valueAsBytes);
        String header = header(row, content, row.refusal(), row.document().source());
        long size =
                sizeOf(value) + header.length() + JsonSize.of(Schema.STRING_SCHEMA, row.key()) + JsonSize.FRAMING_BYTES;
        if (size > maxRecordBytes) {
            header = header(row, Content.NONE, refusal(xml), Map.of());
            value = text("", valueAsBytes);
        }
        return List.of(new Message(
                topic,
                text(row.key(), keyAsBytes),
                value,
                new ConnectHeaders().addString(DocumentHeader.NAME, header)));
    }

    private Finding refusal(@Nullable Xml xml) {
        // The poller measures documents in the database's encoding, so some that exceed the limit get this far.
        if (xml != null && xml.isLargerThan(maxDocumentBytes)) {
            return Finding.of(
                    FindingCode.LIMIT,
                    "the document is larger than the limit of " + maxDocumentBytes + " bytes ("
                            + ShredSettings.MAX_DOCUMENT_BYTES + ")");
        }
        return Finding.of(
                FindingCode.RECORD_TOO_LARGE,
                "the document does not fit a record of " + maxRecordBytes + " bytes (" + SourceSettings.MAX_REQUEST_SIZE
                        + ")");
    }

    private String header(
            SourceRow row, Content content, @Nullable Finding refusal, Map<String, @Nullable String> source) {
        return new DocumentHeader(row.key(), row.version(), row.readAt(), content, refusal, source, maxRecordBytes)
                .encode();
    }

    private static SchemaAndValue text(String text, boolean asBytes) {
        return asBytes
                ? new SchemaAndValue(Schema.BYTES_SCHEMA, text.getBytes(StandardCharsets.UTF_8))
                : new SchemaAndValue(Schema.STRING_SCHEMA, text);
    }

    private long sizeOf(SchemaAndValue value) {
        if (valueAsBytes && value.value() instanceof byte[] bytes) {
            return bytes.length;
        }
        if (valueAsPlainText && value.value() instanceof String text) {
            // Skip the exact count if even three bytes a character would fill less than half of the record.
            return text.length() * 6L < maxRecordBytes ? text.length() * 3L : Utils.utf8Length(text);
        }
        return JsonSize.of(value.schema(), value.value());
    }
}
