package dev.xshred.database.fit;

import dev.xshred.database.ledger.LedgerPosition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A change with all that can be worked out before the ledger is read.
 *
 * @param sourceKey the key of its ledger entry
 * @param nameKey the ledger key that a file or keyless record would have without a document key; null if that is its
 *     source key already
 * @param contentHash null where there is no XML
 * @param bytes an estimate of the heap that it holds on to
 * @param fitter knows the columns that it was fitted to
 */
public record Fitted(
        Incoming incoming,
        String sourceKey,
        @Nullable String nameKey,
        LedgerPosition position,
        @Nullable String contentHash,
        Content content,
        long bytes,
        Fitter fitter) {
    public Fitted with(Content other) {
        return new Fitted(incoming, sourceKey, nameKey, position, contentHash, other, bytes, fitter);
    }

    /** Its source key as the source spells it, or the name of its file. */
    public String name() {
        return Objects.requireNonNullElse(incoming.ownName(), incoming.change().sourceKey());
    }
}
