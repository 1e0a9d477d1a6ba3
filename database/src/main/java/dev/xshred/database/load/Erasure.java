package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Ledger;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What was erased of one source row.
 *
 * @param documentKeys whose rows are gone: more than one if the source row's document had changed its key
 */
public record Erasure(List<String> documentKeys, int entries) {
    /** What a key is the key of. */
    public enum By {
        SOURCE_KEY,
        /** This also finds rows that are older than the ledger. */
        DOCUMENT_KEY
    }

    static Optional<Erasure> of(Session session, By by, String key) throws SQLException {
        Set<String> documents = new LinkedHashSet<>();
        Optional<String> sourceKey =
                by == By.SOURCE_KEY ? Optional.of(StoredText.asKey(key)) : ownerOf(session, key, documents);
        List<Entry> entries = sourceKey.isEmpty() ? List.of() : lock(session.ledger(), sourceKey.get());
        for (Entry entry : entries) {
            String owned = entry.applied().documentKey();
            if (owned != null) {
                requireOurTable(session, entry);
                documents.add(owned);
            }
        }
        session.rows().replace(List.of(), documents, Ownership.settle(session, List.of()));
        session.ledger().write(List.of(), entries);
        for (Entry entry : entries) {
            if (entry.seen().status() != Status.REPLACED) {
                // Versions that the sink has yet to reach were read before now.
                session.forgotten()
                        .record(
                                entry.sourceKey(),
                                Collections.max(List.of(
                                        Instant.now(), entry.seen().position().readAt())));
            }
        }
        session.database().commit();
        return documents.isEmpty() && entries.isEmpty()
                ? Optional.empty()
                : Optional.of(new Erasure(List.copyOf(documents), entries.size()));
    }

    /** The entry comes first: while it is locked, its source row can leave nothing more behind. */
    private static List<Entry> lock(Ledger ledger, String sourceKey) throws SQLException {
        List<Entry> entries = new ArrayList<>(ledger.lock(List.of(sourceKey)).values());
        entries.addAll(ledger.lock(ledger.leftBehindBy(sourceKey)).values());
        return entries;
    }

    /** @param unowned gets the document if it has rows but no entry */
    private static Optional<String> ownerOf(Session session, String key, Set<String> unowned) throws SQLException {
        List<String> stored = storedKey(session, key);
        String document = stored.isEmpty() ? key : stored.get(0);
        Entry owner = session.ledger()
                .lockOwners(session.terms().rootTable(), List.of(StoredText.asKey(document)))
                .get(document);
        if (owner == null) {
            unowned.addAll(stored);
        } else if (!owner.pipeline().equals(session.terms().pipeline())) {
            throw new SetupException("document " + key + " belongs to the pipeline " + owner.pipeline()
                    + "; name that pipeline to forget it");
        }
        return Optional.ofNullable(owner).map(Entry::sourceKey);
    }

    /** The key as its root row spells it, if there is one. */
    private static List<String> storedKey(Session session, String key) throws SQLException {
        TargetTable root = session.tables().root();
        List<StoredColumn> columns = root.bound().key();
        Row values;
        try {
            values = DocumentKeys.parse(key, columns);
        } catch (SetupException noSuchKey) {
            return List.of();
        }
        List<String> found = new ArrayList<>();
        TableSql sql = session.sql(root);
        session.database()
                .lookUp(
                        columns,
                        List.of(values),
                        sql::documentsOf,
                        row -> Optional.ofNullable(sql.documentKey(row)).ifPresent(found::add));
        return found;
    }

    private static void requireOurTable(Session session, Entry entry) {
        String table = entry.applied().rootTable();
        if (!table.equals(session.terms().rootTable())) {
            throw new SetupException("the rows of " + entry.sourceKey() + " are below " + table + ", not "
                    + session.terms().rootTable() + "; name the contract and schema that they were loaded with");
        }
    }
}
