package dev.xshred.database.ledger;

import dev.xshred.database.ContentHash;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.TargetConnection;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pipeline's offsets and epochs, read and written in the connection's open transaction. */
public final class Offsets {
    private static final String ONE_PARTITION = " WHERE pipeline = ? AND topic = ? AND partition_no = ?";

    private record Stored(long epoch, PartitionProgress progress) {}

    private final TargetConnection database;
    private final String pipeline;
    private final BoundTable table;

    public Offsets(TargetConnection database, StoredSchema schema, String pipeline) {
        this.database = database;
        this.pipeline = StoredText.escape(pipeline);
        this.table = BoundTable.of(LedgerTables.OFFSETS, schema, database.dialect());
    }

    public Map<Partition, PartitionProgress> read() throws SQLException {
        Map<Partition, PartitionProgress> all = new LinkedHashMap<>();
        stored().forEach((partition, stored) -> all.put(partition, stored.progress()));
        return all;
    }

    /** Lets whoever claims one of these partitions next end the open transaction, should this process hang in it. */
    public void mark(Collection<Partition> partitions) throws SQLException {
        if (!partitions.isEmpty()) {
            database.target().mark(database.jdbc(), marks(partitions));
        }
    }

    private List<Long> marks(Collection<Partition> partitions) {
        return partitions.stream()
                .map(partition -> ContentHash.ofText(table.sql() + "\0" + pipeline + "\0" + partition))
                .map(hash -> HexFormat.fromHexDigitsToLong(hash) >>> 1)
                .toList();
    }

    /** Raises the epochs, which fences the former owners, and reads where they stopped. */
    public List<Claim> claim(Collection<Partition> partitions) throws SQLException {
        database.target().evict(database.jdbc(), marks(partitions));
        for (Partition partition : sorted(partitions)) {
            raiseEpoch(partition);
        }
        Map<Partition, Stored> all = stored();
        List<Claim> claims = new ArrayList<>();
        for (Partition partition : partitions) {
            Stored stored = Objects.requireNonNull(all.get(partition));
            claims.add(new Claim(partition, stored.epoch(), stored.progress()));
        }
        return claims;
    }

    /** Sends every partition back to its start. */
    public void rewind() throws SQLException {
        move(stored().keySet().stream().collect(Collectors.toMap(partition -> partition, partition -> 0L)));
    }

    /** Fences the owners, and sets where the next ones start. The last record stays, to tell a re-created topic by. */
    public void move(Map<Partition, Long> nextOffsets) throws SQLException {
        database.target().evict(database.jdbc(), marks(nextOffsets.keySet()));
        for (Partition partition : sorted(nextOffsets.keySet())) {
            raiseEpoch(partition);
            database.update(
                    "UPDATE " + table.sql() + " SET next_offset = ?" + ONE_PARTITION,
                    Objects.requireNonNull(nextOffsets.get(partition)),
                    pipeline,
                    partition.topic(),
                    partition.number());
        }
    }

    /**
     * Stores a partition's progress if its epoch and offset are still as the claim knows them. Otherwise the claim
     * ends, and the transaction must be rolled back.
     */
    public boolean advance(Claim claim, PartitionProgress reached) throws SQLException {
        PartitionProgress.LastRecord last = Objects.requireNonNull(reached.last());
        int updated = database.update(
                "UPDATE " + table.sql() + " SET generation = ?, next_offset = ?, last_offset = ?, last_record = ?"
                        + ONE_PARTITION + " AND epoch = ? AND next_offset = ?",
                reached.generation(),
                reached.nextOffset(),
                last.offset(),
                last.hash(),
                pipeline,
                claim.partition().topic(),
                claim.partition().number(),
                claim.epoch(),
                claim.progress().nextOffset());
        if (updated == 0) {
            end(claim, stored().get(claim.partition()));
        }
        return updated > 0;
    }

    /** Ends the claims that the ledger no longer bears out. */
    public void check(Collection<Claim> claims) throws SQLException {
        if (claims.isEmpty()) {
            return;
        }
        Map<Partition, Stored> all = stored();
        for (Claim claim : claims) {
            Stored stored = all.get(claim.partition());
            if (!new Stored(claim.epoch(), claim.progress()).equals(stored)) {
                end(claim, stored);
            }
        }
    }

    private static void end(Claim claim, @Nullable Stored stored) {
        claim.end(stored != null && stored.epoch() > claim.epoch() ? Claim.State.FENCED : Claim.State.DISPLACED);
    }

    private void raiseEpoch(Partition partition) throws SQLException {
        // Following the clock, an epoch is not given out a second time after the database has been restored.
        long now = System.currentTimeMillis();
        int updated = database.update(
                "UPDATE " + table.sql() + " SET epoch = CASE WHEN epoch < ? THEN ? ELSE epoch + 1 END" + ONE_PARTITION,
                now,
                now,
                pipeline,
                partition.topic(),
                partition.number());
        if (updated == 0) {
            @Nullable
            Object[] first = {
                pipeline, partition.topic(), partition.number(), LedgerTables.FORMAT, now, 0, 0L, null, null
            };
            database.copy(table.sql(), table.columns(), List.of(new Row(first)));
        }
    }

    private Map<Partition, Stored> stored() throws SQLException {
        Map<Partition, Stored> all = new LinkedHashMap<>();
        database.query(
                "SELECT topic, partition_no, format, epoch, generation, next_offset, last_offset, last_record FROM "
                        + table.sql() + " WHERE pipeline = ? ORDER BY topic, partition_no",
                0,
                row -> {
                    LedgerTables.checkFormat(row.getInt(3));
                    String hash = row.getString(8);
                    PartitionProgress.LastRecord last =
                            hash == null ? null : new PartitionProgress.LastRecord(row.getLong(7), hash);
                    all.put(
                            new Partition(row.getString(1), row.getInt(2)),
                            new Stored(row.getLong(4), new PartitionProgress(row.getInt(5), row.getLong(6), last)));
                },
                pipeline);
        return all;
    }

    /** Every writer locks offsets in this order. */
    public static List<Partition> sorted(Collection<Partition> partitions) {
        return partitions.stream()
                .sorted(Comparator.comparing(Partition::topic).thenComparingInt(Partition::number))
                .toList();
    }
}
