package dev.xshred.pipeline.verify;

import dev.xshred.database.ledger.Entry;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Rows of the root table that neither the source nor any pipeline accounts for. They may be another program's, so they
 * are no difference and are never touched.
 *
 * @param first the keys of a few
 */
public record Strays(long count, List<String> first) {
    static final Strays NONE = new Strays(0, List.of());

    private static final int BATCH = 1_000;
    private static final int MOST_NAMED = 5;

    /** @param inSource the keys of the source's documents */
    static Strays find(StoredDocuments documents, StoredLedger ledger, KeySet inSource) {
        try (Spool roots = documents.documentKeys();
                KeySet stored = new KeySet()) {
            roots.forEach(stored::add);
            try (Spool others = stored.without(inSource)) {
                return among(others.iterator(), documents, ledger);
            }
        }
    }

    private static Strays among(Iterator<String> keys, StoredDocuments documents, StoredLedger ledger) {
        long count = 0;
        List<String> first = new ArrayList<>();
        while (keys.hasNext()) {
            List<String> batch = Spool.take(keys, BATCH);
            Map<String, Entry> owners = ledger.owners(documents.policy().rootTable(), batch);
            List<String> unowned =
                    batch.stream().filter(key -> !owners.containsKey(key)).toList();
            // One that was deleted since it was listed has no owner either.
            for (String key : documents.existing(unowned)) {
                if (count++ < MOST_NAMED) {
                    first.add(key);
                }
            }
        }
        return new Strays(count, first);
    }
}
