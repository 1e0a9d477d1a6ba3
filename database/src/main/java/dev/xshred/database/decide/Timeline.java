package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is left of one source row's changes in a batch.
 *
 * @param before its entry
 * @param seen the position of the newest version, whether that is in the batch or in the entry
 * @param newest sets the status; null if the entry has seen a newer one
 * @param reaching those that may reach the tables, oldest first. The last that can be written is, so that a newest
 *     version which is rejected leaves the same rows as if each had come alone
 */
record Timeline(
        String sourceKey,
        @Nullable Entry before,
        LedgerPosition seen,
        @Nullable Version newest,
        List<Version> reaching) {
    /** Whether the source row counts as deleted after the batch. */
    boolean endsDeleted() {
        return newest != null
                ? newest.content() instanceof Content.Deleted
                : before != null && before.seen().status().yieldsKeys();
    }
}
