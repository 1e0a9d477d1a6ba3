package dev.xshred.database.ledger;

import org.jspecify.annotations.Nullable;

/**
 * How one blocker of a waiting document stands now.
 *
 * @param sourceKey that of the waiting document
 * @param document that of the waiting document
 * @param blockerKey the document that had one of its keys
 * @param ownerKey the source key that owns the blocker, if that is one of the same pipeline
 * @param changed whether the blocker has been written or given up since
 * @param tried see {@link Waiting#tried}
 */
public record Wait(
        String sourceKey,
        DocumentId document,
        String blockerKey,
        @Nullable String ownerKey,
        boolean changed,
        boolean tried) {}
