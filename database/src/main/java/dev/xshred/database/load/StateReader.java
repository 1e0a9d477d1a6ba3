package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.decide.LedgerState;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.decide.SharedState;
import dev.xshred.database.decide.TableState;
import dev.xshred.database.dialect.DocumentKeys;
import dev.xshred.database.dialect.TableOperations;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Forgotten;
import dev.xshred.database.ledger.Ledger;
import dev.xshred.database.ledger.SharedStamps;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.KeyHolders;
import dev.xshred.database.stored.SharedRowReader;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Reads all that a decision needs, in the open transaction.
 *
 * <p>A batch locks its own ledger entries, in one statement and in key order. Of other documents it locks only deleted
 * ones, whose rows it may take over. Live ones are only read, since nothing is taken from them. So writers whose
 * documents wait for each other never wait for each other's locks.
 */
final class StateReader {
    /** Finds those among some documents' keys that the Python extractor has loaded. */
    interface Predecessor {
        Set<String> loaded(List<String> keys) throws SQLException;
    }

    private final Ledger ledger;
    private final Predecessor predecessor;
    private final Forgotten forgotten;
    private final SharedStamps stamps;
    private final TableOperations operations;
    private final Policy policy;
    private final TargetTables tables;
    private final boolean presumesNew;

    StateReader(
            Ledger ledger,
            Forgotten forgotten,
            SharedStamps stamps,
            Predecessor predecessor,
            TableOperations operations,
            Policy policy) {
        this(ledger, forgotten, stamps, predecessor, operations, policy, false);
    }

    private StateReader(
            Ledger ledger,
            Forgotten forgotten,
            SharedStamps stamps,
            Predecessor predecessor,
            TableOperations operations,
            Policy policy,
            boolean presumesNew) {
        this.presumesNew = presumesNew;
        this.ledger = ledger;
        this.forgotten = forgotten;
        this.stamps = stamps;
        this.predecessor = predecessor;
        this.operations = operations;
        this.policy = policy;
        this.tables = policy.tables();
    }

    /**
     * A reader that takes every source key and every row's key to be new, without asking. Each of them is then inserted,
     * so where one is not new, a unique index refuses the batch, which must be read and decided again.
     */
    StateReader presumingNew() {
        return new StateReader(ledger, forgotten, stamps, predecessor, operations, policy, true);
    }

    LedgerState lockEntries(List<Fitted> changes) throws SQLException {
        List<String> keys = new ArrayList<>(changes.size());
        List<String> asked = new ArrayList<>();
        for (Fitted change : changes) {
            (presumesNew ? keys : asked).add(change.sourceKey());
            Optional.ofNullable(change.nameKey()).ifPresent(asked::add);
            if (change.incoming().condition() instanceof Incoming.Condition.IfStillAt wanted) {
                asked.add(wanted.sourceKey());
            }
        }
        keys.addAll(asked);
        return new LedgerState(ledger.lock(asked), forgotten.among(keys));
    }

    SharedState readShared(Collection<Content.Rows> documents) throws SQLException {
        Map<FreeKey, Row> rows = SharedRowReader.read(operations, tables, documents);
        Map<FreeKey, SharedStamps.Stamp> stamped = new HashMap<>();
        for (TargetTable table : tables.shared()) {
            if (Objects.requireNonNull(table.layout().sharing()).updates()) {
                List<FreeKey> keys = rows.keySet().stream()
                        .filter(key -> key.table() == table.index())
                        .toList();
                Map<String, SharedStamps.Stamp> found = stamps.read(
                        policy.idOf(table), keys.stream().map(FreeKey::spelling).toList());
                keys.forEach(key ->
                        Optional.ofNullable(found.get(key.spelling())).ifPresent(stamp -> stamped.put(key, stamp)));
            }
        }
        return new SharedState(rows, stamped, operations.defaults());
    }

    /** @param thorough the documents for which orphaned child rows are looked for even where that is slow */
    TableState readTables(List<Content.Rows> documents, LedgerState locked, Set<DocumentId> thorough)
            throws SQLException {
        if (presumesNew && locked.entries().isEmpty()) {
            return new TableState(Map.of(), Map.of(), Map.of(), Map.of(), Set.of());
        }
        Map<DocumentId, Entry> owners = new HashMap<>();
        for (Entry entry : locked.entries().values()) {
            Optional.ofNullable(policy.ownedBy(entry)).ifPresent(document -> owners.put(document, entry));
        }
        Set<DocumentId> asked = documents.stream().map(policy::document).collect(Collectors.toCollection(HashSet::new));
        readOwners(asked, owners);
        while (true) {
            Map<FreeKey, Optional<String>> holders =
                    KeyHolders.find(operations, tables, documents.stream().flatMap(rows -> rows.keys().stream()));
            Map<DocumentId, List<List<Row>>> unbooked = new HashMap<>();
            for (TargetTable root : tables.roots()) {
                List<Content.Rows> own = documents.stream()
                        .filter(rows -> rows.root() == root.index())
                        .toList();
                unbooked.putAll(readUnbooked(root, own, holders, owners, thorough));
            }
            // Rows count only if their owner, or the lack of one, was known before they were seen and still holds.
            Set<DocumentId> ownerless = new HashSet<>(unbooked.keySet());
            holders.forEach((key, holder) ->
                    holder.ifPresent(document -> ownerless.add(policy.document(key.table(), document))));
            ownerless.removeIf(owners::containsKey);
            boolean foundOwner = readOwners(ownerless, owners);
            if (!asked.addAll(ownerless) && !foundOwner) {
                return new TableState(
                        holders,
                        owners,
                        unbooked,
                        unbooked.isEmpty() ? Map.of() : operations.defaults(),
                        predecessor.loaded(
                                unbooked.keySet().stream().map(DocumentId::key).toList()));
            }
        }
    }

    /** @return whether it found any that was not known */
    private boolean readOwners(Set<DocumentId> documents, Map<DocumentId, Entry> owners) throws SQLException {
        Map<DocumentId, Entry> found = ledger.owners(documents.stream()
                .filter(document -> !owners.containsKey(document))
                .toList());
        boolean foundAny = !found.isEmpty();
        List<DocumentId> yielding = found.keySet().stream()
                .filter(key -> Objects.requireNonNull(found.get(key)).yieldsTo(policy.pipeline()))
                .toList();
        yielding.forEach(found::remove);
        owners.putAll(found);
        owners.putAll(ledger.lockOwners(yielding));
        return foundAny;
    }

    private Map<DocumentId, List<List<Row>>> readUnbooked(
            TargetTable root,
            List<Content.Rows> documents,
            Map<FreeKey, Optional<String>> holders,
            Map<DocumentId, Entry> owners,
            Set<DocumentId> thorough)
            throws SQLException {
        Map<DocumentId, Row> present = new LinkedHashMap<>();
        Map<DocumentId, Row> rootless = new LinkedHashMap<>();
        for (Content.Rows rows : documents) {
            DocumentId document = TableState.documentOf(rows, holders, policy);
            if (!owners.containsKey(document)) {
                Optional<String> own = Optional.of(document.key());
                boolean hasRow =
                        !holders.isEmpty() && rows.keys().stream().anyMatch(key -> own.equals(holders.get(key)));
                (hasRow ? present : rootless)
                        .put(document, root.keyOf(rows.keys().get(0).row()));
            }
        }
        for (TargetTable table : tables.all()) {
            // Without a foreign key, a child may have outlived its root.
            if (root.equals(table.parent()) && !table.linkIsEnforced()) {
                Map<DocumentId, Row> sought = new LinkedHashMap<>(rootless);
                sought.keySet().removeIf(document -> !table.linkIsIndexed() && !thorough.contains(document));
                Iterator<List<Row>> found =
                        operations.read(table, List.copyOf(sought.values())).iterator();
                sought.forEach((document, key) -> {
                    if (!found.next().isEmpty()) {
                        present.put(document, key);
                    }
                });
            }
        }
        Iterator<List<List<Row>>> stored =
                operations.readDocuments(root, List.copyOf(present.values())).iterator();
        Map<DocumentId, List<List<Row>>> unbooked = new HashMap<>();
        present.keySet().forEach(document -> unbooked.put(document, stored.next()));
        unbooked.values().removeIf(rows -> rows.stream().allMatch(List::isEmpty));
        return unbooked;
    }

    /** The entry comes first: while it is locked, its source row can leave nothing more behind. */
    Erasure erasureOfSourceRow(String sourceKey) throws SQLException {
        List<Entry> entries = new ArrayList<>(ledger.lock(List.of(sourceKey)).values());
        entries.addAll(ledger.lockLeftBehindBy(sourceKey));
        return Erasure.ofSourceRow(sourceKey, entries, policy, Instant.now());
    }

    /** @throws SetupException if several root tables have the key */
    Erasure erasureOfDocument(String key) throws SQLException {
        List<DocumentId> stored = new ArrayList<>();
        for (TargetTable root : tables.roots()) {
            operations.findKeys(
                    root,
                    DocumentKeys.parseIfPossible(key, root).stream().toList(),
                    (index, spelled) -> Optional.ofNullable(spelled)
                            .ifPresent(whole -> stored.add(policy.document(root.index(), whole))));
        }
        Map<DocumentId, Entry> owners = ledger.lockOwners(
                stored.isEmpty()
                        ? tables.roots().stream()
                                .map(root -> policy.document(root.index(), key))
                                .toList()
                        : stored);
        if (stored.stream().map(DocumentId::rootTable).distinct().count() > 1 || owners.size() > 1) {
            throw new SetupException("several root tables have a document " + key + "; name it by its source key");
        }
        if (owners.isEmpty()) {
            return new Erasure(null, stored, List.of(), Instant.now());
        }
        DocumentId document = owners.keySet().iterator().next();
        Entry owner = owners.values().iterator().next();
        if (!owner.pipeline().equals(policy.pipeline())) {
            throw new SetupException("document " + key + " belongs to the pipeline " + owner.pipeline()
                    + "; name that pipeline to forget it");
        }
        // Rows that were left behind are erased alone. Their source row has another document now.
        return owner.seen().status() == Status.REPLACED
                ? new Erasure(null, List.of(document), List.of(owner), Instant.now())
                : erasureOfSourceRow(owner.sourceKey());
    }

    /** With what the tables have of its documents. */
    Erasure withRows(Erasure erasure) throws SQLException {
        Set<Erasure.SharedRow> referred = new LinkedHashSet<>();
        List<DocumentId> unfound = new ArrayList<>();
        for (DocumentId document : erasure.documents()) {
            TargetTable root = policy.rootOf(document);
            List<Row> key = List.of(DocumentKeys.parse(document.key(), root));
            if (operations.read(root, key).get(0).isEmpty()) {
                unfound.add(document);
            } else if (!tables.shared().isEmpty()) {
                List<List<Row>> rows = operations.readDocuments(root, key).get(0);
                tables.shared()
                        .forEach(table -> rows.get(table.index())
                                .forEach(
                                        row -> referred.add(new Erasure.SharedRow(table.name(), table.spellKey(row)))));
            }
        }
        return erasure.finding(List.copyOf(referred), unfound);
    }
}
