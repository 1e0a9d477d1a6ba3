package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.ledger.Booking;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that one transaction writes.
 *
 * @param dropped entries to remove altogether
 * @param firstTouched the documents whose existing rows had no ledger entry, and now get an owner or are erased
 * @param forgotten for each source key that is erased, the time up to which its versions are
 * @param outcomes one for each change, in the order of arrival
 */
public record WritePlan(
        RowChanges rows,
        List<Booking> bookings,
        List<Entry> dropped,
        List<DocumentId> firstTouched,
        Map<String, Instant> forgotten,
        List<Outcome> outcomes) {
    /**
     * What one change does to the tables.
     *
     * @param arrival its place in the batch
     * @param rows null if it only removes
     * @param isNew whether the tables have nothing of these rows
     * @param isRepeat whether the tables were last written from this very content
     * @param removed a document that loses all its rows, if one does
     */
    public record DocumentChange(
            int arrival,
            Content.@Nullable Rows rows,
            boolean isNew,
            boolean isRepeat,
            @Nullable DocumentId removed) {}

    /**
     * @param documents in the order of arrival
     * @param existing the free keys that are in the tables
     * @param moves whether a document takes over a row of another
     */
    public record RowChanges(List<DocumentChange> documents, Set<FreeKey> existing, boolean moves) {
        /** The documents of which the tables have nothing. */
        public List<Content.Rows> inserted() {
            return documents.stream()
                    .filter(DocumentChange::isNew)
                    .map(DocumentChange::rows)
                    .filter(Objects::nonNull)
                    .toList();
        }

        /** The documents whose stored rows are updated to match these. */
        public List<Content.Rows> replaced() {
            return documents.stream()
                    .filter(change -> !change.isNew())
                    .map(DocumentChange::rows)
                    .filter(Objects::nonNull)
                    .toList();
        }

        public List<DocumentId> removed() {
            return documents.stream()
                    .map(DocumentChange::removed)
                    .filter(Objects::nonNull)
                    .toList();
        }

        public boolean touchesKnownRows() {
            return documents.stream().anyMatch(change -> !change.isNew() || change.removed() != null);
        }
    }
}
