package dev.xshred.database.ledger;

import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Texts;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Turns entries into rows of {@link LedgerTables#DOCUMENTS} and back. Both ways follow the order of its columns. */
final class EntryRows {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final String BYTES = "bytes";
    private static final String TEXT = "text";

    /** Java's own code units, for a text that is not valid Unicode. */
    private static final String CHARS = "chars";

    /** What a kept document has besides its XML. */
    record Source(@Nullable String key, Map<String, @Nullable String> columns) {}

    private final ResultSet row;
    private int index;

    private EntryRows(ResultSet row) {
        this.row = row;
    }

    static Row row(Entry entry, @Nullable Document kept, OffsetDateTime now) {
        List<@Nullable Object> values =
                new ArrayList<>(LedgerTables.DOCUMENTS.columns().size());
        Entry.Seen seen = entry.seen();
        Entry.Applied applied = entry.applied();
        add(values, entry.pipeline(), entry.sourceKey(), LedgerTables.FORMAT, entry.revision(), now);
        values.add(seen.status().toString());
        addPosition(values, seen.position());
        add(values, seen.ownName(), seen.contentHash(), seen.contract(), seen.skipped(), seen.findings());

        add(values, applied.rootTable(), applied.documentKey());
        addPosition(values, applied.position());
        add(values, applied.revision(), applied.keptFor());
        addXml(values, kept == null ? null : kept.xml());
        values.add(kept == null ? null : JSON.writeValueAsString(new Source(kept.key(), kept.source())));
        return StoredText.row(values.toArray());
    }

    static Entry entry(ResultSet row) throws SQLException {
        return new EntryRows(row).entry();
    }

    /** From a row of the {@link LedgerTables#KEPT} columns alone. Null if it holds no XML. */
    static @Nullable Document kept(ResultSet row) throws SQLException {
        byte[] bytes = row.getBytes(1);
        if (bytes == null) {
            return null;
        }
        Xml xml = switch (row.getString(2)) {
            case TEXT -> Xml.of(new String(bytes, StandardCharsets.UTF_8));
            case CHARS -> Xml.of(ByteBuffer.wrap(bytes).asCharBuffer().toString());
            default -> Xml.of(bytes);
        };
        Source source = JSON.readValue(StoredText.read(row, 3), Source.class);
        return new Document(source.key(), xml, source.columns());
    }

    private static void addPosition(List<@Nullable Object> values, @Nullable LedgerPosition position) {
        LedgerPosition.Place place = position == null ? null : position.place();
        SourceVersion version = position == null ? null : position.version();
        values.add(position == null ? null : position.readAt().atOffset(ZoneOffset.UTC));
        values.add(position == null ? null : position.orderedAt().atOffset(ZoneOffset.UTC));
        if (place == null) {
            add(values, null, null, null, null);
        } else {
            add(values, place.topic(), place.partition(), place.generation(), place.offset());
        }
        add(values, version == null ? null : version.scheme(), version == null ? null : version.position());
    }

    private static void addXml(List<@Nullable Object> values, @Nullable Xml xml) {
        if (xml instanceof Xml.Bytes raw) {
            add(values, raw.bytes(), BYTES);
        } else if (xml instanceof Xml.Text broken && Texts.hasLoneSurrogate(broken.text())) {
            ByteBuffer units = ByteBuffer.allocate(broken.length() * Character.BYTES);
            units.asCharBuffer().put(broken.text());
            add(values, units.array(), CHARS);
        } else if (xml instanceof Xml.Text text) {
            add(values, text.text().getBytes(StandardCharsets.UTF_8), TEXT);
        } else {
            add(values, null, null);
        }
    }

    private static void add(List<@Nullable Object> values, @Nullable Object... more) {
        Collections.addAll(values, more);
    }

    private Entry entry() throws SQLException {
        String pipeline = text();
        String sourceKey = text();
        int format = integer();
        LedgerTables.checkFormat(format);
        long revision = row.getLong(++index);
        index++; // The time of the update is for people.
        Entry.Seen seen = new Entry.Seen(
                Status.parse(text()),
                Objects.requireNonNull(position()),
                optionalText(),
                optionalText(),
                text(),
                integer(),
                integer());
        String rootTable = text();
        String documentKey = optionalText();
        LedgerPosition position = position();
        long appliedRevision = row.getLong(++index);
        Entry.Applied applied = new Entry.Applied(
                rootTable, documentKey, position, row.wasNull() ? revision : appliedRevision, optionalText());
        Entry entry = new Entry(pipeline, sourceKey, revision, seen, applied);
        return format == 1 ? FormatOne.inTodaysOrder(entry) : entry;
    }

    private @Nullable LedgerPosition position() throws SQLException {
        OffsetDateTime readAt = row.getObject(++index, OffsetDateTime.class);
        OffsetDateTime orderedAt = row.getObject(++index, OffsetDateTime.class);
        String topic = optionalText();
        int partition = integer();
        int generation = integer();
        long offset = row.getLong(++index);
        String scheme = optionalText();
        String version = optionalText();
        if (readAt == null) {
            return null;
        }
        LedgerPosition read = LedgerPosition.of(
                readAt.toInstant(),
                topic == null ? null : new LedgerPosition.Place(topic, partition, generation, offset),
                scheme == null || version == null ? null : new SourceVersion(scheme, version));
        return orderedAt == null
                ? read
                : new LedgerPosition(read.readAt(), orderedAt.toInstant(), read.place(), read.version());
    }

    private int integer() throws SQLException {
        return row.getInt(++index);
    }

    private String text() throws SQLException {
        return Objects.requireNonNull(optionalText());
    }

    private @Nullable String optionalText() throws SQLException {
        return StoredText.read(row, ++index);
    }
}
