package dev.xshred.pipeline.verify;

import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.stored.KeySet;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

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

    /** Qualifies a key with its root table, since several root tables may have the same key. */
    static String name(int root, String key) {
        return root + ":" + key;
    }

    /** @param inSource the {@link #name} of each of the source's documents */
    static Strays find(StoredDocuments documents, StoredLedger ledger, KeySet inSource) {
        Strays found = NONE;
        for (TargetTable root : documents.policy().tables().roots()) {
            try (Spool keys = documents.documentKeys(root);
                    KeySet stored = new KeySet()) {
                keys.forEach(key -> stored.add(name(root.index(), key)));
                try (Spool others = stored.without(inSource)) {
                    for (Iterator<String> names = others.iterator(); names.hasNext(); ) {
                        found = found.and(among(Spool.take(names, BATCH), root, documents, ledger));
                    }
                }
            }
        }
        return found;
    }

    private static List<String> among(
            List<String> names, TargetTable root, StoredDocuments documents, StoredLedger ledger) {
        List<DocumentId> batch = names.stream()
                .map(name -> documents.policy().document(root.index(), name.substring(name.indexOf(':') + 1)))
                .toList();
        Map<DocumentId, Entry> owners = ledger.owners(batch);
        // One that was deleted since it was listed has no owner either.
        return documents.existing(
                root,
                batch.stream()
                        .filter(document -> !owners.containsKey(document))
                        .map(DocumentId::key)
                        .toList());
    }

    private Strays and(List<String> keys) {
        return new Strays(
                count + keys.size(),
                Stream.concat(first.stream(), keys.stream()).limit(MOST_NAMED).toList());
    }
}
