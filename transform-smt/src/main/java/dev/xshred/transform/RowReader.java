package dev.xshred.transform;

import dev.xshred.engine.document.Xml;
import dev.xshred.engine.value.Spelling;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Takes the document and the {@code $source} columns from a row of named fields. */
final class RowReader {
    private static final String DEBEZIUM_XML = "io.debezium.data.Xml";

    private final @Nullable String field;
    private final Set<String> sourceColumns;
    private final FieldTypes types;
    private final byte[] placeholder;
    private final Set<String> placeholderTexts;

    RowReader(@Nullable String field, Set<String> sourceColumns, FieldTypes types, String placeholder) {
        this.field = field;
        this.sourceColumns = sourceColumns;
        this.types = types;
        this.placeholder = placeholder.getBytes(StandardCharsets.UTF_8);
        // In a binary column of a record without a schema, the placeholder arrives as Base64.
        this.placeholderTexts = Set.of(placeholder, Base64.getEncoder().encodeToString(this.placeholder));
    }

    /** Null where the row's XML is null. */
    @Nullable
    Xml xml(Fields row) {
        Object value = field == null ? types.value(row, onlyXmlField(row)) : valueAt(row, field);
        return value == null ? null : xmlOf(value);
    }

    static Xml xmlOf(Object value) {
        if (value instanceof String text) {
            return Xml.of(text);
        }
        if (value instanceof byte[] || value instanceof ByteBuffer) {
            return Xml.of(FieldTypes.bytes(value));
        }
        throw new UnreadableRecord(
                "the document is of type " + value.getClass().getSimpleName() + ", where text or bytes are needed");
    }

    private @Nullable Object valueAt(Fields row, String path) {
        String name = row.find(path);
        if (name != null) {
            return types.value(row, name);
        }
        int dot = path.indexOf('.');
        Fields inner = dot < 0 ? null : Fields.of(row.get(path.substring(0, dot)));
        // The row of an envelope is its "after", which a path may name too.
        if (inner != null || path.startsWith("after.")) {
            return valueAt(inner == null ? row : inner, path.substring(dot + 1));
        }
        throw new UnreadableRecord(
                "the record has no field " + path + ": set the transform's 'field' to the one" + " that holds the XML");
    }

    private static String onlyXmlField(Fields row) {
        List<String> names = row.names().stream()
                .filter(name -> {
                    Schema schema = row.schema(name);
                    return schema != null && DEBEZIUM_XML.equals(schema.name());
                })
                .toList();
        if (names.size() != 1) {
            throw new UnreadableRecord(
                    "the record has fields: set the transform's 'field' to the one that holds the XML");
        }
        return names.get(0);
    }

    /** Only the columns that the contract reads, so that the others are not stored in the ledger. */
    Map<String, @Nullable String> source(Fields row) {
        Map<String, @Nullable String> source = new HashMap<>();
        for (String column : sourceColumns) {
            String name = row.find(column);
            if (name != null && !isPlaceholder(row.get(name))) {
                Object value = types.value(row, name);
                source.put(column, value == null ? null : Spelling.of(value));
            }
        }
        return source;
    }

    boolean readsSource() {
        return !sourceColumns.isEmpty();
    }

    /** A column that the contract reads and Debezium left out, if there is one. */
    @Nullable
    String unavailableColumn(Fields row) {
        for (String column : sourceColumns) {
            String name = row.find(column);
            if (name != null && isPlaceholder(row.get(name))) {
                return name;
            }
        }
        return null;
    }

    boolean isPlaceholder(@Nullable Xml xml) {
        return xml instanceof Xml.Text text
                ? isPlaceholder(text.text())
                : xml instanceof Xml.Bytes bytes && isPlaceholder(bytes.bytes());
    }

    private boolean isPlaceholder(@Nullable Object value) {
        if (value instanceof String text) {
            // The length check avoids hashing a whole document.
            return text.length() <= 4 * placeholder.length && placeholderTexts.contains(text);
        }
        return value instanceof byte[] bytes
                ? Arrays.equals(bytes, placeholder)
                : ByteBuffer.wrap(placeholder).equals(value);
    }
}
