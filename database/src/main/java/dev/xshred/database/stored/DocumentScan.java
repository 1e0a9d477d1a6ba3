package dev.xshred.database.stored;

import dev.xshred.database.SetupException;
import dev.xshred.database.ledger.Entry;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.util.ArrayList;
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
    private static final long BATCH_BYTES = 8 * 1024 * 1024;
    private static final int MOST_TRIES = 100;

    /**
     * @param owner its entry, of whichever pipeline; null for rows that are older than the ledger
     * @param tables the rows of each table, in the order of the layout
     */
    public record Found(String documentKey, @Nullable Entry owner, List<List<Row>> tables) {}

    private final StoredDocuments documents;
    private final StoredLedger ledger;

    public DocumentScan(StoredDocuments documents, StoredLedger ledger) {
        this.documents = documents;
        this.ledger = ledger;
    }

    /** In the order of the keys. One that has no root row is passed over. */
    public void read(Iterator<String> documentKeys, Consumer<Found> reader) {
        for (int size = FIRST_BATCH; documentKeys.hasNext(); ) {
            List<Found> batch = read(Spool.take(documentKeys, size), 1);
            long bytes = 1;
            for (Found found : batch) {
                if (!found.tables().get(0).isEmpty()) {
                    reader.accept(found);
                }
                bytes += new RowSet.Accepted(found.documentKey(), found.tables(), List.of(), Map.of()).heapBytes();
            }
            size = (int) Math.max(1, Math.min(size * BATCH_BYTES / bytes, Math.min(2 * size, LARGEST_BATCH)));
        }
    }

    private List<Found> read(List<String> keys, int attempt) {
        String root = documents.policy().rootTable();
        Map<String, Entry> before = ledger.owners(root, keys);
        List<List<List<Row>>> rows =
                documents.read(keys.stream().map(documents::rootKey).toList());
        Map<String, Entry> after = ledger.owners(root, keys);
        List<Found> found = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            String key = keys.get(i);
            if (Objects.equals(before.get(key), after.get(key))) {
                found.add(new Found(key, after.get(key), rows.get(i)));
            } else if (attempt < MOST_TRIES) {
                found.addAll(read(List.of(key), attempt + 1));
            } else {
                throw new SetupException("document " + key + " changes faster than it can be read; pause its writer");
            }
        }
        return found;
    }
}
