package dev.xshred.database.load;

import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, for one round, which of the keys to be written exist and whose they are, and blocks the documents that need
 * another's. Only free keys are looked up: any other row belongs to whoever owns its parent.
 */
final class Ownership {
    /** @param document the key of the document that the existing row is part of; null if it has no root here */
    private record Hit(TargetTable table, Row row, @Nullable String document) {}

    private final Session session;
    private final String rootTable;
    private final List<Step> writers;
    private final Map<String, Step> stepsByKey = new HashMap<>();

    /** By document key. An empty value means that the ledger has no owner. */
    private final Map<String, Optional<Entry>> owners = new HashMap<>();

    private final IdentityHashMap<Step, List<Hit>> hits = new IdentityHashMap<>();
    private final Set<Row> existing = Collections.newSetFromMap(new IdentityHashMap<>());

    private Ownership(Session session, List<Step> steps) {
        this.session = session;
        this.rootTable = session.terms().rootTable();
        this.writers = steps.stream().filter(Step::writes).toList();
        for (Step step : steps) {
            stepsByKey.put(step.key(), step);
            String owned = step.ownedBefore(rootTable);
            if (owned != null) {
                owners.put(owned, Optional.ofNullable(step.before()));
            }
        }
    }

    static Ownership settle(Session session, List<Step> steps) throws SQLException {
        Ownership ownership = new Ownership(session, steps);
        ownership.lockOwners(ownership.writers.stream().map(Step::documentKey));
        // What was seen of a document before its entry was locked may be out of date.
        do {
            ownership.lookUpKeys();
        } while (ownership.lockOwners(ownership.hits.values().stream()
                .flatMap(List::stream)
                .map(Hit::document)
                .filter(Objects::nonNull)));
        ownership.blockNewcomers();
        return ownership;
    }

    /** Whether this very row, of a table with a free key, has its key in the table. */
    boolean exists(Row row) {
        return existing.contains(row);
    }

    /** Whether the tables or the ledger have anything of this document. */
    boolean isKnown(Step step) {
        return hits.containsKey(step);
    }

    /** Whether a document takes over a row of another. */
    boolean movesRows() {
        return writers.stream()
                .filter(Step::writes)
                .anyMatch(step -> hits.getOrDefault(step, List.of()).stream()
                        .anyMatch(hit -> !step.documentKey().equals(hit.document())));
    }

    /** The entry that owned a document before this round. */
    @Nullable
    Entry ownerOf(String documentKey) {
        return owners.getOrDefault(documentKey, Optional.empty()).orElse(null);
    }

    /** @return whether any of them was new */
    private boolean lockOwners(Stream<String> documentKeys) throws SQLException {
        List<String> unknown =
                documentKeys.filter(key -> !owners.containsKey(key)).toList();
        Map<String, Entry> found = session.ledger()
                .lockOwners(
                        rootTable, unknown.stream().filter(StoredText::fitsKey).toList());
        unknown.forEach(key -> owners.put(key, Optional.ofNullable(found.get(key))));
        return !unknown.isEmpty();
    }

    private void lookUpKeys() throws SQLException {
        hits.clear();
        existing.clear();
        for (TargetTable table : session.tables().all()) {
            if (table.keyIsFree()) {
                lookUpKeys(table);
            }
        }
        TargetTable root = session.tables().root();
        for (Step step : writers) {
            Row rootRow = step.rows(root).get(0);
            // A document stays its owner's even while its rows are missing.
            if (!exists(rootRow) && ownerOf(step.documentKey()) != null) {
                add(step, new Hit(root, rootRow, step.documentKey()));
            }
        }
    }

    private void lookUpKeys(TargetTable table) throws SQLException {
        List<Step> steps = new ArrayList<>();
        List<Row> rows = new ArrayList<>();
        for (Step step : writers) {
            for (Row row : step.rows(table)) {
                steps.add(step);
                rows.add(row);
            }
        }
        TableSql sql = session.sql(table);
        session.database()
                .lookUp(table.bound().key(), rows.stream().map(table::keyOf).toList(), sql::documentsOf, found -> {
                    int n = found.getInt(1);
                    String document = sql.documentKey(found);
                    if (table.parent() == null) {
                        steps.get(n).respell(Objects.requireNonNull(document));
                    }
                    existing.add(rows.get(n));
                    add(steps.get(n), new Hit(table, rows.get(n), document));
                });
    }

    private void add(Step step, Hit hit) {
        hits.computeIfAbsent(step, any -> new ArrayList<>()).add(hit);
    }

    /** A blocked document keeps the rows that it would have given up, which may block others in turn. */
    private void blockNewcomers() {
        boolean blockedAny = true;
        while (blockedAny) {
            blockedAny = false;
            for (Step step : writers) {
                Optional<Hit> taken = step.writes()
                        ? hits.getOrDefault(step, List.of()).stream()
                                .filter(hit -> !mayTake(step, hit))
                                .findFirst()
                        : Optional.empty();
                taken.ifPresent(hit -> block(step, hit));
                blockedAny |= taken.isPresent();
            }
        }
    }

    private boolean mayTake(Step step, Hit hit) {
        String document = hit.document();
        if (document == null) {
            return false;
        }
        Entry owner = ownerOf(document);
        if (owner == null) {
            // Rows from before the ledger belong to the document with their root's key.
            return document.equals(step.documentKey())
                    || writers.stream()
                            .anyMatch(other ->
                                    other.writes() && other.documentKey().equals(document));
        }
        Step ownersStep =
                owner.pipeline().equals(session.terms().pipeline()) ? stepsByKey.get(owner.sourceKey()) : null;
        if (step.equals(ownersStep)) {
            return true;
        }
        if (step.endsDeleted()) {
            return false;
        }
        if (ownersStep == null) {
            return owner.seen().status().yieldsKeys();
        }
        if (ownersStep.writes()) {
            // No key occurs twice in a round, so the owner's new version is without this row.
            return hit.table().parent() != null || !ownersStep.documentKey().equals(document);
        }
        return ownersStep.removes() || ownersStep.endsDeleted();
    }

    private void block(Step step, Hit hit) {
        String document = hit.document();
        Entry owner = document == null ? null : ownerOf(document);
        String holder = document == null ? "no document of " + rootTable : "document " + document;
        if (owner != null) {
            holder += " (source key " + owner.sourceKey() + " of pipeline " + owner.pipeline() + ")";
            if (owner.seen().status() == Status.REJECTED) {
                holder += ", the last good version of a row that is rejected now; mend or forget that one";
            }
        } else if (document != null) {
            holder += " (not in the ledger)";
        }
        String message = "document " + step.documentKey() + " (source key " + step.key() + ") has the key "
                + hit.table().spellKey(hit.row()) + ", whose row belongs to " + holder;
        step.block(
                new Finding(FindingCode.KEY_TAKEN, hit.table().name(), null, null, message, null),
                document == null || !StoredText.fitsKey(document)
                        ? null
                        : new Entry.Blocker(document, Step.revision(owner)));
    }
}
