package dev.xshred.transform;

import dev.xshred.engine.rows.Keys;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.jspecify.annotations.Nullable;

/** Spells a record's key as the ledger does, whichever converter delivered it. */
final class RecordKeys {
    private RecordKeys() {}

    static @Nullable String of(ConnectRecord<?> record, FieldTypes types) {
        Object key = JsonRecords.unwrap(record.key());
        if (key == null) {
            return null;
        }
        if (key instanceof byte[] || key instanceof ByteBuffer) {
            key = textOrBytes(FieldTypes.bytes(key));
        }
        Fields columns = Fields.of(key);
        if (columns == null) {
            return Keys.spell(List.of(types.value("key", record.keySchema(), key)));
        }
        return of(columns, columns.names(), types);
    }

    /** The parts go in the order of their names, since a record without a schema keeps no other order. */
    static @Nullable String of(Fields row, List<String> names, FieldTypes types) {
        List<Object> parts = new ArrayList<>();
        for (String name : names.stream().sorted(String.CASE_INSENSITIVE_ORDER).toList()) {
            String field = row.find(name);
            Object part = field == null ? null : types.value(row, field);
            if (part == null) {
                throw new UnreadableRecord("the key's field " + name + " is missing or null");
            }
            parts.add(part);
        }
        return parts.isEmpty() ? null : Keys.spell(parts);
    }

    // Decodes strictly, since replacing invalid bytes could turn two different binary keys into the same text.
    private static Object textOrBytes(byte[] key) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(key))
                    .toString();
        } catch (CharacterCodingException e) {
            return key;
        }
    }
}
