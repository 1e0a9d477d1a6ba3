package dev.xshred.database.load;

import dev.xshred.database.ContentHash;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.PartitionProgress;
import dev.xshred.engine.change.Change;
import org.jspecify.annotations.Nullable;

/**
 * The record that a change came in.
 *
 * @param generation see {@link PartitionProgress#generation}
 * @param timestamp the record's own, which helps to recognise it again
 * @param gapFrom the offset that was expected in this record's place, if it is another
 */
public record Origin(
        Claim claim,
        int generation,
        long offset,
        long timestamp,
        @Nullable Long gapFrom) {
    LedgerPosition.Place place() {
        return new LedgerPosition.Place(
                claim.partition().topic(), claim.partition().number(), generation, offset);
    }

    /** Unique within a pipeline. */
    String name() {
        return claim.partition() + "@" + offset + (generation == 0 ? "" : "#" + generation);
    }

    PartitionProgress progressAfter(Change change) {
        return new PartitionProgress(
                generation,
                offset + 1,
                new PartitionProgress.LastRecord(offset, ContentHash.ofRecord(timestamp, change)));
    }
}
