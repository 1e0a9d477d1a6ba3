package dev.xshred.database.ledger;

import dev.xshred.database.ContentHash;
import org.jspecify.annotations.Nullable;

/**
 * How far a partition has been stored.
 *
 * @param generation how often its topic has been found re-created
 * @param nextOffset where to go on, which is right after the last record unless somebody has moved it
 * @param last null if nothing has been stored
 */
public record PartitionProgress(
        int generation, long nextOffset, @Nullable LastRecord last) {

    /** @param hash see {@link ContentHash#ofRecord} */
    public record LastRecord(long offset, String hash) {}
}
