package dev.xshred.database.decide;

import dev.xshred.database.ContentHash;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.ledger.Booking;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What a target must hold, worked out the plain way: from the true order of the source's states, and by trying all. */
final class Reference {
    private final History history;
    private final MemoryTarget target;

    /** By source key: the states that have been delivered and not erased, by their number. */
    private final Map<String, TreeMap<Integer, History.State>> delivered = new HashMap<>();

    private final Map<String, Instant> erasedUpTo = new HashMap<>();
    private final Map<String, Integer> highestStored = new HashMap<>();
    private final Map<String, List<List<Row>>> thereFirst;
    private final boolean isOnlyWriter;

    Reference(History history, MemoryTarget target) {
        this.history = history;
        this.target = target;
        this.thereFirst = new HashMap<>(target.documents);
        this.isOnlyWriter = thereFirst.isEmpty();
        history.keys.forEach(key -> delivered.put(key, new TreeMap<>()));
    }

    void note(History.Delivery delivery) {
        History.State state = delivery.state();
        if (delivery.asOf().isAfter(erasedUpTo.getOrDefault(state.key(), Instant.MIN))) {
            delivered.get(state.key()).put(state.number(), state);
        }
    }

    void noteErasure(String key, Instant upTo) {
        erasedUpTo.put(key, upTo);
        delivered.get(key).clear();
        highestStored.remove(key);
    }

    /** What must hold after every transaction. */
    void checkStep() {
        Map<String, Entry> owners = target.owners();
        target.contacts();
        thereFirst.keySet().removeIf(owners::containsKey);
        target.documents.forEach((document, rows) -> History.require(
                owners.containsKey(document) || rows.equals(thereFirst.get(document)),
                "rows that are not ours stay as they are"));
        History.require(
                target.documents.keySet().containsAll(thereFirst.keySet()), "rows that are not ours are not deleted");
        for (String key : history.keys) {
            Entry entry = target.entries.get(key);
            History.require(
                    (entry == null) == delivered.get(key).isEmpty(),
                    "just the keys that came and are not erased have an entry");
            Doc stored = storedDoc(entry);
            if (stored == null || entry.applied().keptFor() != null) {
                continue;
            }
            List<Integer> numbers = delivered.get(key).values().stream()
                    .filter(state -> stored.equals(state.doc()))
                    .map(History.State::number)
                    .toList();
            History.require(!numbers.isEmpty(), "the tables hold a version that came and is not erased");
            int least = highestStored.getOrDefault(key, 0);
            Optional<Integer> number =
                    numbers.stream().filter(candidate -> candidate >= least).findFirst();
            History.require(number.isPresent() || !history.isUnambiguous, "no document is taken back");
            number.ifPresent(found -> highestStored.put(key, found));
            if (entry.seen().status() == Status.LOADED) {
                History.require(
                        stored.tables()
                                .equals(target.documents.get(entry.applied().documentKey())),
                        "a document is whole");
            }
        }
    }

    /** What must hold once all has been delivered and the waiting documents have been run. */
    void checkEnd() {
        Map<String, Doc> waiting = new TreeMap<>();
        delivered.forEach((key, states) -> {
            if (states.isEmpty()) {
                return;
            }
            Doc newest = states.lastEntry().getValue().doc();
            Entry entry = target.entries.get(key);
            Status status = entry.seen().status();
            if (newest == null) {
                History.require(status == Status.DELETED, "a deleted row is booked so");
                History.require(
                        !target.policy.appliesDeletes() || entry.applied().documentKey() == null,
                        "a delete is applied");
            } else if (status == Status.LOADED) {
                History.require(
                        entry.seen().contentHash().equals(ContentHash.of(newest.xml(), Map.of())),
                        "the newest version is booked");
                History.require(
                        entry.applied().keptFor() != null || newest.equals(storedDoc(entry)),
                        "the newest version is stored");
            } else {
                Booking.Details details = target.details.get(key);
                History.require(
                        status == Status.REJECTED
                                && newest.xml().equals(details.kept().xml()),
                        "the newest version is kept");
                String code = details.findings().get(0).code();
                History.require(
                        newest.bad() == code.equals(FindingCode.INVALID), "just a bad document is rejected as one");
                if (code.equals(FindingCode.KEY_TAKEN)) {
                    waiting.put(key, newest);
                }
            }
            checkLastGoodVersion(states, entry);
        });
        checkNoneCanBeWritten(waiting);
    }

    /** Where no other row can be in the way, the tables have the newest version that is good. */
    private void checkLastGoodVersion(Map<Integer, History.State> states, Entry entry) {
        if (history.moves || !history.isUnambiguous || !isOnlyWriter) {
            return;
        }
        Doc expected = null;
        for (History.State state : states.values()) {
            if (state.doc() == null
                    ? target.policy.appliesDeletes()
                    : !state.doc().bad()) {
                expected = state.doc();
            }
        }
        History.require(Objects.equals(expected, storedDoc(entry)), "the last good version is stored");
    }

    private void checkNoneCanBeWritten(Map<String, Doc> waiting) {
        List<String> keys = List.copyOf(waiting.keySet());
        for (int subset = 1; subset < 1 << keys.size(); subset++) {
            Map<String, Doc> together = new HashMap<>();
            for (int i = 0; i < keys.size(); i++) {
                if ((subset >> i & 1) == 1) {
                    together.put(keys.get(i), waiting.get(keys.get(i)));
                }
            }
            History.require(!fit(together), "no set of waiting documents could be written together");
        }
    }

    /** Whether all keys would be unique if these took the place of their source rows' present documents. */
    private boolean fit(Map<String, Doc> together) {
        Set<String> taken = new HashSet<>();
        for (Doc doc : together.values()) {
            if (!taken.add("order " + doc.order())
                    || !doc.contacts().stream().allMatch(contact -> taken.add("contact " + contact))) {
                return false;
            }
        }
        Map<String, Entry> owners = target.owners();
        boolean replaces = target.policy.settings().existingRows() == TargetSettings.ExistingRows.REPLACE;
        for (Map.Entry<String, List<List<Row>>> document : target.documents.entrySet()) {
            Entry owner = owners.get(document.getKey());
            boolean isWritten = taken.contains("order " + document.getKey());
            boolean goes = owner == null
                    ? replaces && isWritten
                    : owner.seen().status().yieldsKeys() || together.containsKey(owner.sourceKey());
            if (!goes
                    && (isWritten
                            || document.getValue().get(2).stream()
                                    .anyMatch(row -> taken.contains("contact " + row.get(1))))) {
                return false;
            }
        }
        return true;
    }

    /** Null if it owns no rows. */
    private Doc storedDoc(Entry entry) {
        if (entry == null || entry.applied().documentKey() == null) {
            return null;
        }
        String name = (String) target.documents
                .get(entry.applied().documentKey())
                .get(0)
                .get(0)
                .get(1);
        return history.docs.get(Integer.parseInt(name.substring(1)));
    }
}
