package dev.xshred.database.decide;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.ledger.Entry;
import dev.xshred.engine.rows.Row;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the tables have of the keys that a batch needs.
 *
 * @param holders for each free key that exists, the key of the document that its row is part of; empty if it has no root
 * @param owners the entries, of any pipeline, that own those documents and the batch's own, by document key
 * @param unbooked the rows of the batch's documents that are in the tables and have no owner, by document key
 * @param defaults see {@link RowComparison}; needed only for unbooked rows
 */
public record TableState(
        Map<FreeKey, Optional<String>> holders,
        Map<String, Entry> owners,
        Map<String, List<List<Row>>> unbooked,
        Map<StoredColumn, Object> defaults) {
    /** A root row may exist under another spelling that the database holds equal, and is known by that. */
    public static String documentKeyOf(Content.Rows rows, Map<FreeKey, Optional<String>> holders) {
        return holders.getOrDefault(rows.keys().get(0), Optional.empty()).orElseGet(rows::documentKey);
    }
}
