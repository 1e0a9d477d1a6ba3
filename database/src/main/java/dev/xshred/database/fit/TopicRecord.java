package dev.xshred.database.fit;

import dev.xshred.database.ContentHash;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.PartitionProgress;
import dev.xshred.engine.change.Change;
import org.jspecify.annotations.Nullable;

/**
 * The record that a change came in.
 *
 * @param epoch of the partition's ownership when the record was read
 * @param generation see {@link PartitionProgress#generation}
 * @param timestamp the record's own, which helps to recognise it again
 * @param gapFrom the offset that was expected in this record's place, if it is another
 */
public record TopicRecord(
        Partition partition,
        long epoch,
        int generation,
        long offset,
        long timestamp,
        @Nullable Long gapFrom) {
    LedgerPosition.Place place() {
        return new LedgerPosition.Place(partition.topic(), partition.number(), generation, offset);
    }

    /** Unique within a pipeline. */
    public String name() {
        return partition + "@" + offset + (generation == 0 ? "" : "#" + generation);
    }

    public PartitionProgress progressAfter(Change change) {
        return new PartitionProgress(
                generation,
                offset + 1,
                new PartitionProgress.LastRecord(offset, ContentHash.ofRecord(timestamp, change)));
    }
}
