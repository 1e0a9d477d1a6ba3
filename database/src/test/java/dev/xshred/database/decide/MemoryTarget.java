package dev.xshred.database.decide;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitter;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Booking;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Wait;
import dev.xshred.database.ledger.Waiting;
import dev.xshred.database.load.Shop;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The tables and the ledger as maps. It carries plans out to the letter, and fails where a database would. */
final class MemoryTarget {
    private static final int CONTACT = 2;
    private static final Mapping MAPPING = Mapping.of(Contracts.load(Shop.CONTRACT));
    private static final TargetTables TABLES = new TargetTables(
            MAPPING.layout().tables().stream().map(MemoryTarget::bind).toList(),
            MAPPING.layout().tables().stream().map(Table::name).toList(),
            table -> List.of());
    private static final Fitter FITTER = new Fitter(MAPPING, TABLES);

    /** By document key, the rows of each table. */
    final Map<String, List<List<Row>>> documents = new TreeMap<>();

    final Map<String, Entry> entries = new TreeMap<>();
    final Map<String, Booking.Details> details = new TreeMap<>();
    final Policy policy;

    private final Map<String, Instant> forgotten = new HashMap<>();
    private final Function<Xml, Doc> shredder;
    private long revision;

    MemoryTarget(TargetSettings settings, Function<Xml, Doc> shredder) {
        this.policy = new Policy(
                settings,
                TABLES,
                MAPPING.layout().tables().stream().map(Table::name).toList(),
                "contract",
                false);
        this.shredder = shredder;
    }

    private static BoundTable bind(Table table) {
        List<StoredColumn> columns = table.columns().stream()
                .map(column -> StoredColumn.plain(column.name(), column.type().toString(), column.type()))
                .toList();
        StoredTable stored = new StoredTable(
                new StoredTable.Name("s", table.name()),
                columns,
                List.of(),
                List.of(),
                List.of(),
                Set.of(),
                StoredTable.Traits.PLAIN);
        return new BoundTable(table, stored, table.name(), columns);
    }

    List<Outcome> write(List<Incoming> changes) {
        Batch batch =
                Batch.coalesce(changes.stream().map(FITTER::fit).toList(), new LedgerState(entries, forgotten), policy);
        WritePlan plan = Decision.decide(batch, stateFor(batch), policy, ++revision);
        apply(plan);
        return plan.outcomes();
    }

    Erasure forget(String key, Instant now) {
        List<Entry> own = entries.values().stream()
                .filter(entry ->
                        entry.sourceKey().equals(key) || entry.sourceKey().startsWith(key + " (replaced"))
                .toList();
        Erasure erasure = Erasure.ofSourceRow(key, own, policy, now);
        apply(erasure.plan());
        return erasure;
    }

    /** @return how many documents were run again */
    int settle() {
        int run = 0;
        for (List<List<WaitGraph.Waiter>> due = WaitGraph.due(waits()); !due.isEmpty(); due = WaitGraph.due(waits())) {
            List<Incoming> batch = due.stream()
                    .flatMap(List::stream)
                    .map(waiter -> rerun(waiter.sourceKey(), waiter.blockers()))
                    .toList();
            run += write(batch).size();
            History.require(run <= 20 * entries.size(), "reruns come to an end");
        }
        return run;
    }

    Incoming rerun(String key, Set<String> knownBlockers) {
        Document kept = details.get(key).kept();
        return Incoming.Rerun.of(
                entries.get(key), kept, shredder.apply(kept.xml()).rows(), knownBlockers);
    }

    Map<String, Entry> owners() {
        Map<String, Entry> owners = new HashMap<>();
        for (Entry entry : entries.values()) {
            String owned = entry.applied().documentKey();
            History.require(owned == null || owners.put(owned, entry) == null, "a document has one owner");
        }
        return owners;
    }

    /** The document of each contact. */
    Map<Object, String> contacts() {
        Map<Object, String> holders = new HashMap<>();
        documents.forEach((document, tables) -> tables.get(CONTACT)
                .forEach(row ->
                        History.require(holders.put(row.get(1), document) == null, "a contact's key is unique")));
        return holders;
    }

    private List<Wait> waits() {
        Map<String, Entry> owners = owners();
        List<Wait> waits = new ArrayList<>();
        details.forEach((key, detail) -> {
            Waiting waiting = detail.waiting();
            if (waiting != null) {
                waiting.blockers().forEach((blocker, then) -> {
                    Entry owner = owners.get(blocker);
                    long now = owner == null ? Entry.ABSENT : owner.applied().revision();
                    waits.add(new Wait(
                            key,
                            waiting.document(),
                            blocker,
                            owner == null ? null : owner.sourceKey(),
                            now != then,
                            waiting.tried()));
                });
            }
        });
        return waits;
    }

    private TableState stateFor(Batch batch) {
        Map<Object, String> contacts = contacts();
        Map<String, Entry> owners = owners();
        Map<FreeKey, Optional<String>> holders = new HashMap<>();
        Map<DocumentId, List<List<Row>>> unbooked = new HashMap<>();
        for (Content.Rows rows : batch.documents().values()) {
            for (FreeKey key : rows.keys()) {
                String holder = key.table() == CONTACT ? contacts.get(key.row().get(1)) : key.spelling();
                if (holder != null && documents.containsKey(holder)) {
                    holders.put(key, Optional.of(holder));
                }
            }
            if (documents.containsKey(rows.documentKey()) && !owners.containsKey(rows.documentKey())) {
                unbooked.put(policy.document(rows), documents.get(rows.documentKey()));
            }
        }
        Map<DocumentId, Entry> byDocument = new HashMap<>();
        owners.values().forEach(entry -> byDocument.put(entry.document(), entry));
        return new TableState(holders, byDocument, unbooked, Map.of(), Set.of());
    }

    private void apply(WritePlan plan) {
        WritePlan.RowChanges rows = plan.rows();
        Map<Object, String> before = contacts();
        rows.removed().forEach(document -> documents.remove(document.key()));
        Set<Object> written = new HashSet<>();
        for (Content.Rows document : rows.replaced()) {
            for (Row contact : document.tables().get(CONTACT)) {
                String holder = before.get(contact.get(1));
                History.require(written.add(contact.get(1)), "a contact is staged once");
                if (holder != null && !holder.equals(document.documentKey())) {
                    History.require(rows.moves(), "a move is announced");
                    documents.computeIfPresent(holder, (key, tables) -> without(tables, contact.get(1)));
                }
            }
        }
        rows.replaced().forEach(document -> documents.put(document.documentKey(), document.tables()));
        for (Content.Rows document : rows.inserted()) {
            History.require(
                    documents.put(document.documentKey(), document.tables()) == null, "an inserted root is new");
        }
        for (Entry entry : plan.dropped()) {
            entries.remove(entry.sourceKey());
            details.remove(entry.sourceKey());
        }
        for (Booking booking : plan.bookings()) {
            Entry former = entries.put(booking.entry().sourceKey(), booking.entry());
            History.require(Objects.equals(former, booking.before()), "a booking knows what it replaces");
            Optional.ofNullable(booking.details())
                    .ifPresent(detail -> details.put(booking.entry().sourceKey(), detail));
        }
        details.values().stream()
                .map(Booking.Details::waiting)
                .filter(Objects::nonNull)
                .forEach(waiting -> plan.firstTouched()
                        .forEach(document -> waiting.blockers().replace(document.key(), -1L)));
        forgotten.putAll(plan.forgotten());
    }

    private static List<List<Row>> without(List<List<Row>> tables, Object contact) {
        return List.of(
                tables.get(0),
                tables.get(1),
                tables.get(CONTACT).stream()
                        .filter(row -> !row.get(1).equals(contact))
                        .toList(),
                tables.get(CONTACT + 1).stream()
                        .filter(row -> !row.get(0).equals(contact))
                        .toList());
    }
}
