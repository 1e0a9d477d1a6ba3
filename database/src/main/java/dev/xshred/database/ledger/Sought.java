package dev.xshred.database.ledger;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A ledger entry whose original document must be fetched again.
 *
 * @param record where the version that the tables hold was read, if that was in a topic
 */
public record Sought(
        String sourceKey, Status status, @Nullable Place record) {
    /** For a query of {@link LedgerTables#DOCUMENTS}. */
    static final String COLUMNS = "source_key, status, applied_topic, applied_partition, applied_offset";

    public record Place(Partition partition, long offset) {}

    /** @param position of the version that is wanted */
    public static Sought of(Entry entry, @Nullable LedgerPosition position) {
        LedgerPosition.Place place = position == null ? null : position.place();
        return new Sought(
                entry.sourceKey(),
                entry.seen().status(),
                place == null || place.isRun()
                        ? null
                        : new Place(new Partition(place.topic(), place.partition()), place.offset()));
    }

    static Sought read(ResultSet row) throws SQLException {
        String topic = StoredText.read(row, 3);
        boolean isRecord = topic != null && !new LedgerPosition.Place(topic, 0, 0, 0).isRun();
        return new Sought(
                StoredText.unescape(row.getString(1)),
                Status.parse(row.getString(2)),
                topic != null && isRecord ? new Place(new Partition(topic, row.getInt(4)), row.getLong(5)) : null);
    }

    /** As a line that {@link #parse} reads. */
    public String spell() {
        return status + " "
                + (record == null
                        ? "  "
                        : record.partition().topic() + " " + record.partition().number() + " " + record.offset())
                + " " + sourceKey;
    }

    public static Sought parse(String line) {
        String[] parts = line.split(" ", 5);
        return new Sought(
                parts[4],
                Status.parse(parts[0]),
                parts[1].isEmpty()
                        ? null
                        : new Place(new Partition(parts[1], Integer.parseInt(parts[2])), Long.parseLong(parts[3])));
    }
}
