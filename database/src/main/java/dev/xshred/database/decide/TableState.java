package dev.xshred.database.decide;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.engine.rows.Row;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the tables have of the keys that a batch needs.
 *
 * @param holders for each free key that exists, the key of the document that its row is part of; empty if it has no
 *     root
 * @param owners the entries, of any pipeline, that own those documents and the batch's own
 * @param unbooked the rows of the batch's documents that are in the tables and have no owner
 * @param defaults see {@link RowComparison}; needed only for rows that the ledger lacks
 * @param extracted the keys of the documents in {@code unbooked} that the Python extractor's log lists as loaded
 */
public record TableState(
        Map<FreeKey, Optional<String>> holders,
        Map<DocumentId, Entry> owners,
        Map<DocumentId, List<List<Row>>> unbooked,
        Map<StoredColumn, Object> defaults,
        Set<String> extracted) {
    /** A root row may exist under another spelling that the database holds equal, and is known by that. */
    public static DocumentId documentOf(Content.Rows rows, Map<FreeKey, Optional<String>> holders, Policy policy) {
        return policy.document(
                rows.root(),
                holders.getOrDefault(rows.keys().get(0), Optional.empty()).orElseGet(rows::documentKey));
    }

    /** Whether the key's row is in the tables, and is not part of this document. */
    public static boolean isAnothers(FreeKey key, String documentKey, Map<FreeKey, Optional<String>> holders) {
        return !holders.getOrDefault(key, Optional.of(documentKey)).equals(Optional.of(documentKey));
    }
}
