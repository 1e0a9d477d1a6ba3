package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.ledger.Booking;
import dev.xshred.database.ledger.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that one transaction writes.
 *
 * @param dropped entries to remove altogether
 * @param firstTouched the documents whose rows were there first, and which now have an owner or are erased
 * @param forgotten for each source key that is erased, the time up to which its versions are
 * @param outcomes one for each change, in the order of arrival
 */
public record WritePlan(
        RowChanges rows,
        List<Booking> bookings,
        List<Entry> dropped,
        List<String> firstTouched,
        Map<String, Instant> forgotten,
        List<Outcome> outcomes) {
    /**
     * @param inserted documents of which the tables have nothing
     * @param replaced documents whose rows are brought to these
     * @param removed the keys of documents that lose all their rows
     * @param existing the free keys that are in the tables
     * @param moves whether a document takes over a row of another
     */
    public record RowChanges(
            List<Content.Rows> inserted,
            List<Content.Rows> replaced,
            Set<String> removed,
            Set<FreeKey> existing,
            boolean moves) {
        public boolean touchesKnownRows() {
            return !replaced.isEmpty() || !removed.isEmpty();
        }
    }
}
