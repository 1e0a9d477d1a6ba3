package dev.xshred.transform;

import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.source.SourceRecord;

/** The transform under a small contract, followed by the sink's reading of its result. */
final class Shredding {
    static final String XML = "<order id='7'><note>é</note></order>";

    private final Map<String, String> settings = new HashMap<>();

    /** @param note where the column {@code note} comes from */
    Shredding(String note, String... more) {
        settings.put("contract", contract(note));
        for (int i = 0; i < more.length; i += 2) {
            settings.put(more[i], more[i + 1]);
        }
    }

    static String contract(String note) {
        return """
                {"xshred": 1, "root": "/order", "tables": {"orders": {"key": ["id"], "columns": {
                  "id": {"from": "@id", "type": "int"}, "note": {"from": "NOTE", "type": "text"}}}}}
                """.replace("NOTE", note);
    }

    <R extends ConnectRecord<R>> R transform(R record) {
        try (ShredXml<R> transform = new ShredXml<>()) {
            transform.configure(settings);
            return transform.apply(record);
        }
    }

    Change read(ConnectRecord<?> transformed) {
        return new RowSetFormat(Contracts.load(settings.get("contract")).layout()).read(transformed);
    }

    <R extends ConnectRecord<R>> Change change(R record) {
        return read(transform(record));
    }

    /** Passes the records through one transform, in order. */
    List<Change> changes(SourceRecord... records) {
        try (ShredXml<SourceRecord> transform = new ShredXml<>()) {
            transform.configure(settings);
            return Stream.of(records).map(transform::apply).map(this::read).toList();
        }
    }

    /** The note of a document that must have been accepted. */
    static Object note(Change change) {
        RowSet rows = ((Change.Upsert) change).rows();
        assertThat(rows.findings()).isEmpty();
        return ((RowSet.Accepted) rows).tables().get(0).get(0).get(1);
    }

    static Finding reason(Change change) {
        return ((RowSet.Rejected) ((Change.Upsert) change).rows()).findings().get(0);
    }
}
