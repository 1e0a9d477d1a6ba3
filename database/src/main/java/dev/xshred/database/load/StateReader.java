package dev.xshred.database.load;

import dev.xshred.database.SetupException;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.decide.LedgerState;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.decide.TableState;
import dev.xshred.database.dialect.TableOperations;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.DocumentKeys;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Forgotten;
import dev.xshred.database.ledger.Ledger;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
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
 * <p>A batch locks its own entries, in one statement and in the order of their keys. Of other documents it locks only
 * the deleted, whose rows it may take. One that is alive is merely read, since nothing is taken from it: so writers
 * whose documents wait for each other's never wait for each other's locks.
 */
final class StateReader {
    private final Ledger ledger;
    private final Forgotten forgotten;
    private final TableOperations operations;
    private final Policy policy;
    private final TargetTables tables;

    StateReader(Ledger ledger, Forgotten forgotten, TableOperations operations, Policy policy) {
        this.ledger = ledger;
        this.forgotten = forgotten;
        this.operations = operations;
        this.policy = policy;
        this.tables = policy.tables();
    }

    LedgerState lockEntries(List<Fitted> changes) throws SQLException {
        List<String> keys = new ArrayList<>(changes.size());
        for (Fitted change : changes) {
            keys.add(change.sourceKey());
            Optional.ofNullable(change.nameKey()).ifPresent(keys::add);
            if (change.incoming().condition() instanceof Incoming.Condition.IfStillAt wanted) {
                keys.add(wanted.sourceKey());
            }
        }
        return new LedgerState(ledger.lock(keys), forgotten.among(keys));
    }

    /** @param thorough the documents for which rows that have outlived their root are sought even where that is slow */
    TableState readTables(List<Content.Rows> documents, LedgerState locked, Set<String> thorough) throws SQLException {
        Map<String, Entry> owners = new HashMap<>();
        for (Entry entry : locked.entries().values()) {
            Optional.ofNullable(entry.documentIn(policy.rootTable()))
                    .ifPresent(document -> owners.put(document, entry));
        }
        Set<String> asked =
                documents.stream().map(Content.Rows::documentKey).collect(Collectors.toCollection(HashSet::new));
        readOwners(asked, owners);
        while (true) {
            Map<FreeKey, Optional<String>> holders = findKeys(documents);
            Map<String, List<List<Row>>> unbooked = readUnbooked(documents, holders, owners, thorough);
            // Rows count only if their owner, or the lack of one, was known before they were seen and still holds.
            Set<String> ownerless = new HashSet<>(unbooked.keySet());
            holders.values().forEach(holder -> holder.ifPresent(ownerless::add));
            ownerless.removeIf(owners::containsKey);
            boolean foundOwner = readOwners(ownerless, owners);
            if (!asked.addAll(ownerless) && !foundOwner) {
                return new TableState(holders, owners, unbooked, unbooked.isEmpty() ? Map.of() : operations.defaults());
            }
        }
    }

    /** @return whether it found any that was not known */
    private boolean readOwners(Set<String> documents, Map<String, Entry> owners) throws SQLException {
        List<String> unknown = documents.stream()
                .filter(key -> !owners.containsKey(key) && StoredText.fitsKey(key))
                .toList();
        Map<String, Entry> found = ledger.owners(policy.rootTable(), unknown);
        boolean foundAny = !found.isEmpty();
        List<String> yielding = found.keySet().stream()
                .filter(key ->
                        Objects.requireNonNull(found.get(key)).seen().status().yieldsKeys())
                .toList();
        yielding.forEach(found::remove);
        owners.putAll(found);
        owners.putAll(ledger.lockOwners(policy.rootTable(), yielding));
        return foundAny;
    }

    private Map<FreeKey, Optional<String>> findKeys(List<Content.Rows> documents) throws SQLException {
        List<Set<FreeKey>> byTable = tables.all().stream()
                .<Set<FreeKey>>map(table -> new LinkedHashSet<>())
                .toList();
        documents.forEach(
                rows -> rows.keys().forEach(key -> byTable.get(key.table()).add(key)));
        Map<FreeKey, Optional<String>> holders = new HashMap<>();
        for (TargetTable table : tables.all()) {
            List<FreeKey> keys = List.copyOf(byTable.get(table.index()));
            operations.findKeys(
                    table,
                    keys.stream().map(key -> table.keyOf(key.row())).toList(),
                    (index, document) -> holders.put(keys.get(index), Optional.ofNullable(document)));
        }
        return holders;
    }

    private Map<String, List<List<Row>>> readUnbooked(
            List<Content.Rows> documents,
            Map<FreeKey, Optional<String>> holders,
            Map<String, Entry> owners,
            Set<String> thorough)
            throws SQLException {
        Map<String, Row> present = new LinkedHashMap<>();
        Map<String, Row> rootless = new LinkedHashMap<>();
        for (Content.Rows rows : documents) {
            String document = TableState.documentKeyOf(rows, holders);
            if (!owners.containsKey(document)) {
                Optional<String> own = Optional.of(document);
                boolean hasRow =
                        !holders.isEmpty() && rows.keys().stream().anyMatch(key -> own.equals(holders.get(key)));
                (hasRow ? present : rootless)
                        .put(document, tables.root().keyOf(rows.keys().get(0).row()));
            }
        }
        for (TargetTable table : tables.all()) {
            // Without a foreign key, a child may have outlived its root.
            if (tables.root().equals(table.parent()) && !table.linkIsEnforced()) {
                Map<String, Row> sought = new LinkedHashMap<>(rootless);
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
                operations.readDocuments(List.copyOf(present.values())).iterator();
        Map<String, List<List<Row>>> unbooked = new HashMap<>();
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

    Erasure erasureOfDocument(String key) throws SQLException {
        List<String> stored = new ArrayList<>();
        operations.findKeys(
                tables.root(),
                DocumentKeys.parseIfPossible(key, tables.root().bound().key()).stream()
                        .toList(),
                (index, document) -> Optional.ofNullable(document).ifPresent(stored::add));
        String document = stored.isEmpty() ? key : stored.get(0);
        Entry owner = ledger.lockOwners(policy.rootTable(), List.of(StoredText.asKey(document)))
                .get(document);
        if (owner == null) {
            return new Erasure(null, stored, List.of(), Instant.now());
        }
        if (!owner.pipeline().equals(policy.pipeline())) {
            throw new SetupException("document " + key + " belongs to the pipeline " + owner.pipeline()
                    + "; name that pipeline to forget it");
        }
        // Rows that were left behind are erased alone. Their source row has another document now.
        return owner.seen().status() == Status.REPLACED
                ? new Erasure(null, List.of(document), List.of(owner), Instant.now())
                : erasureOfSourceRow(owner.sourceKey());
    }
}
