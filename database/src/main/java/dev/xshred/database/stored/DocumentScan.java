package dev.xshred.database.stored;

import dev.xshred.database.Batches;
import dev.xshred.database.SetupException;
import dev.xshred.database.dialect.DocumentKeys;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.ledger.Entry;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads whole documents from the tables, each in one version even while a sink writes. */
public final class DocumentScan {
    private static final int FIRST_BATCH = 8;
    private static final int LARGEST_BATCH = 500;
    private static final int MOST_TRIES = 100;

    /**
     * @param owner its entry, of whichever pipeline; null for rows that are older than the ledger
     * @param tables the rows of each table, in the order of the layout
     */
    public record Found(String documentKey, @Nullable Entry owner, List<List<Row>> tables) {}

    private final StoredDocuments documents;
    private final StoredLedger ledger;
    private final TargetTable root;

    public DocumentScan(StoredDocuments documents, StoredLedger ledger, TargetTable root) {
        this.root = root;
        this.documents = documents;
        this.ledger = ledger;
    }

    /**
     * In the order of the keys, but one that is being written comes a little later. One without a root row is skipped.
     */
    public void read(Iterator<String> documentKeys, Consumer<Found> reader) {
        for (int size = FIRST_BATCH; documentKeys.hasNext(); ) {
            long bytes = 1 + read(Spool.take(documentKeys, size), 1, reader);
            // Only a matter of speed: a batch that turns out too large is read a second time, in parts.
            size = (int)
                    Math.max(1, Math.min(size * Batches.USUAL_BYTES / 2 / bytes, Math.min(2 * size, LARGEST_BATCH)));
        }
    }

    private long read(List<String> keys, int attempt, Consumer<Found> reader) {
        Map<String, Entry> before = owners(keys);
        List<Row> rootKeys =
                keys.stream().map(key -> DocumentKeys.parse(key, root)).toList();
        List<String> changed = new ArrayList<>();
        long bytes = documents.read(root, rootKeys, Batches.USUAL_BYTES, (first, rows) -> {
            List<String> part = keys.subList(first, first + rows.size());
            Map<String, Entry> after = owners(part);
            for (int i = 0; i < part.size(); i++) {
                String key = part.get(i);
                if (!Objects.equals(before.get(key), after.get(key))) {
                    changed.add(key);
                } else if (!rows.get(i).get(root.index()).isEmpty()) {
                    reader.accept(new Found(key, after.get(key), rows.get(i)));
                }
            }
        });
        changed.forEach(key -> readAgain(key, attempt, reader));
        return bytes;
    }

    private Map<String, Entry> owners(List<String> keys) {
        Map<String, Entry> owners = new HashMap<>();
        ledger.owners(keys.stream()
                        .map(key -> documents.policy().document(root.index(), key))
                        .toList())
                .forEach((document, owner) -> owners.put(document.key(), owner));
        return owners;
    }

    private void readAgain(String key, int attempt, Consumer<Found> reader) {
        if (attempt == MOST_TRIES) {
            throw new SetupException("document " + key + " changes faster than it can be read; pause its writer");
        }
        read(List.of(key), attempt + 1, reader);
    }
}
