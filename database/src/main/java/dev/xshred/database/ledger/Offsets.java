package dev.xshred.database.ledger;

import dev.xshred.database.ContentHash;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One pipeline's offsets and epochs, read and written in the connection's open transaction. */
public final class Offsets {
    private static final String ONE_PARTITION = " WHERE pipeline = ? AND topic = ? AND partition_no = ?";

    private final TargetConnection database;
    private final String pipeline;
    private final BoundTable table;
    private final StoredSchema schema;

    public Offsets(TargetConnection database, StoredSchema schema, String pipeline) {
        this.database = database;
        this.schema = schema;
        this.pipeline = StoredText.escape(pipeline);
        this.table = BoundTable.of(LedgerTables.OFFSETS, schema, database.dialect());
    }

    public Map<Partition, PartitionProgress> read() throws SQLException {
        Map<Partition, PartitionProgress> all = new LinkedHashMap<>();
        stored().forEach((partition, stored) -> all.put(partition, stored.progress()));
        return all;
    }

    /** Lets the next owner of one of these partitions end the open transaction, should this process hang in it. */
    public void tagTransaction(Collection<Partition> partitions) throws SQLException {
        if (!partitions.isEmpty()) {
            database.target().tag(database.jdbc(), tags(partitions));
        }
    }

    private List<Long> tags(Collection<Partition> partitions) {
        return partitions.stream()
                .map(partition -> ContentHash.asNumber(table.sql() + "\0" + pipeline + "\0" + partition))
                .toList();
    }

    /** Ends the open transactions of the partitions' owners, where the database can. */
    public void evictOwners(Collection<Partition> partitions) throws SQLException {
        database.target().evict(database.jdbc(), tags(partitions));
    }

    /** Raises the epochs, which fences the former owners, and reads where they stopped. */
    public List<Claim> claim(Collection<Partition> partitions) throws SQLException {
        evictOwners(partitions);
        for (Partition partition : sorted(partitions)) {
            raiseEpoch(partition);
        }
        Map<Partition, Claim> all = stored();
        return partitions.stream()
                .map(partition -> Objects.requireNonNull(all.get(partition)))
                .toList();
    }

    /** Sends every partition back to its start. */
    public void rewind() throws SQLException {
        move(stored().keySet().stream().collect(Collectors.toMap(partition -> partition, partition -> 0L)));
    }

    /** Fences the owners, and sets where the next ones start. The last record stays, to tell a re-created topic by. */
    public void move(Map<Partition, Long> nextOffsets) throws SQLException {
        evictOwners(nextOffsets.keySet());
        for (Partition partition : sorted(nextOffsets.keySet())) {
            raiseEpoch(partition);
            database.update(
                    "UPDATE " + table.sql() + " SET next_offset = ?" + ONE_PARTITION,
                    Objects.requireNonNull(nextOffsets.get(partition)),
                    pipeline,
                    partition.topic(),
                    partition.number());
            dropUnreadable(partition, Objects.requireNonNull(nextOffsets.get(partition)));
        }
    }

    /**
     * Stores a partition's progress if its epoch and offset are still as the claim knows them.
     *
     * @return the claim as it will be after the commit. If it has ended, the transaction must be rolled back
     */
    public Claim advance(Claim claim, PartitionProgress reached) throws SQLException {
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
        return updated > 0 ? claim.at(reached) : claim.checkedAgainst(stored().get(claim.partition()));
    }

    /** The same claims, marked as ended where the ledger's epoch or offset has changed. */
    public List<Claim> check(Collection<Claim> claims) throws SQLException {
        Map<Partition, Claim> all = claims.isEmpty() ? Map.of() : stored();
        return claims.stream()
                .map(claim -> claim.checkedAgainst(all.get(claim.partition())))
                .toList();
    }

    /**
     * Deletes the ledger entries of unreadable records that will be read again. They are recorded under their offset;
     * with the right converter they get a key, and the old entry would stay for ever. A record that is still unreadable
     * is recorded again.
     */
    private void dropUnreadable(Partition partition, long from) throws SQLException {
        String documents = BoundTable.of(LedgerTables.DOCUMENTS, schema, database.dialect())
                .sql();
        String findings =
                BoundTable.of(LedgerTables.FINDINGS, schema, database.dialect()).sql();
        String unreadable = " WHERE pipeline = ? AND status = '" + Status.REJECTED
                + "' AND own_name IS NOT NULL AND document_key IS NULL AND content_hash IS NULL AND seen_topic = ? AND seen_partition = ? AND seen_offset >= ?";
        Object[] place = {pipeline, partition.topic(), partition.number(), from};
        if (database.exists(
                "SELECT 1 FROM " + findings + " WHERE pipeline = ? AND code = '" + FindingCode.UNREADABLE_RECORD + "'",
                pipeline)) {
            database.update(
                    "DELETE FROM " + findings + " WHERE EXISTS (SELECT 1 FROM " + documents + " d" + unreadable
                            + " AND d.pipeline = " + findings + ".pipeline AND d.source_key = " + findings
                            + ".source_key)",
                    place);
            database.update("DELETE FROM " + documents + unreadable, place);
        }
    }

    private void raiseEpoch(Partition partition) throws SQLException {
        // Epochs follow the clock, so that none is issued twice after the database has been restored.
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

    private Map<Partition, Claim> stored() throws SQLException {
        Map<Partition, Claim> all = new LinkedHashMap<>();
        database.query(
                "SELECT topic, partition_no, format, epoch, generation, next_offset, last_offset, last_record FROM "
                        + table.sql() + " WHERE pipeline = ? ORDER BY topic, partition_no",
                0,
                row -> {
                    LedgerTables.checkFormat(row.getInt(3));
                    String hash = row.getString(8);
                    PartitionProgress.LastRecord last =
                            hash == null ? null : new PartitionProgress.LastRecord(row.getLong(7), hash);
                    Partition partition = new Partition(row.getString(1), row.getInt(2));
                    PartitionProgress progress = new PartitionProgress(row.getInt(5), row.getLong(6), last);
                    all.put(partition, new Claim(partition, row.getLong(4), progress, Claim.State.HELD));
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
