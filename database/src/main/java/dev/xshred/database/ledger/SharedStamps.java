package dev.xshred.database.ledger;

import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Which version last gave each row of a shared table its values, in the connection's open transaction. */
public final class SharedStamps {
    /**
     * Orders the versions of different source rows.
     *
     * @param counter the source's, for rows that were read at the same time
     */
    public record Stamp(Instant orderedAt, String counter) implements Comparable<Stamp> {
        public static Stamp of(LedgerPosition position) {
            return new Stamp(
                    position.orderedAt(),
                    position.version() == null ? "" : position.version().counter());
        }

        @Override
        public int compareTo(Stamp other) {
            int byTime = orderedAt.compareTo(other.orderedAt);
            return byTime != 0 ? byTime : counter.compareTo(other.counter);
        }
    }

    private final TargetConnection database;
    private final BoundTable table;

    public SharedStamps(TargetConnection database, StoredSchema ledger) {
        this.database = database;
        this.table = BoundTable.of(LedgerTables.SHARED_ROWS, ledger, database.dialect());
    }

    /** By the spelling of the row's key. */
    public Map<String, Stamp> read(String tableId, List<String> keys) throws SQLException {
        Map<String, Stamp> found = new HashMap<>();
        database.lookUp(
                table.key(),
                keys(tableId, keys),
                given -> "SELECT " + TargetDialect.KEYS + ".n, s.format, s.ordered_at, s.counter FROM "
                        + database.joinKeys(given, table, "s", table.key()),
                row -> {
                    LedgerTables.checkFormat(row.getInt(2));
                    found.put(
                            keys.get(row.getInt(1)),
                            new Stamp(
                                    row.getObject(3, OffsetDateTime.class).toInstant(),
                                    StoredText.unescape(row.getString(4))));
                });
        return found;
    }

    public void write(String tableId, Map<String, Stamp> stamps) throws SQLException {
        database.delete(table, table.key(), keys(tableId, stamps.keySet()));
        List<Row> rows = new ArrayList<>();
        stamps.forEach((key, stamp) -> rows.add(StoredText.row(
                tableId,
                StoredText.hash(key),
                LedgerTables.FORMAT,
                stamp.orderedAt().atOffset(ZoneOffset.UTC),
                stamp.counter())));
        database.copy(table.sql(), table.columns(), rows);
    }

    private static List<Row> keys(String tableId, Collection<String> keys) {
        return keys.stream()
                .map(key -> StoredText.row(tableId, StoredText.hash(key)))
                .toList();
    }
}
