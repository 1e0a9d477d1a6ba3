package dev.xshred.database.load;

import dev.xshred.database.ledger.Booking;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies changes among which no key repeats to the tables and the ledger, in the open transaction. */
final class Round {
    private record EntryKey(String pipeline, String sourceKey) {
        static EntryKey of(Entry entry) {
            return new EntryKey(entry.pipeline(), entry.sourceKey());
        }
    }

    private final Session session;
    private final Session.Terms terms;
    private final List<Step> steps;
    private final Ownership ownership;
    private final List<Step> writers;

    private Round(Session session, List<Step> steps) throws SQLException {
        this.session = session;
        this.terms = session.terms();
        this.steps = steps;
        this.ownership = Ownership.settle(session, steps);
        this.writers = steps.stream().filter(Step::writes).toList();
    }

    /** @param stageAll whether even documents that seem new are compared with the tables */
    static List<Outcome> apply(Session session, List<Prepared> changes, boolean stageAll) throws SQLException {
        Map<String, Entry> entries = session.ledger()
                .lock(changes.stream()
                        .flatMap(change -> Stream.of(change.key(), change.nameKey()))
                        .filter(Objects::nonNull)
                        .toList());
        // After the locks, which an erasure holds until it has committed.
        Map<String, Instant> forgotten =
                session.forgotten().among(changes.stream().map(Prepared::key).toList());
        Round round = new Round(
                session,
                changes.stream()
                        .map(change -> Step.of(change, entries, forgotten.get(change.key()), session.terms()))
                        .toList());
        Map<String, Step> abandoned = round.abandoned();
        Map<Boolean, List<Step>> known = round.writers.stream()
                .collect(Collectors.partitioningBy(step -> stageAll || round.ownership.isKnown(step)));
        Set<String> removed = round.terms.appliesDeletes() ? abandoned.keySet() : Set.of();
        List<Step> replaced = known.getOrDefault(true, List.of());
        if (!replaced.isEmpty() || !removed.isEmpty()) {
            session.requireOwnChildTables();
        }
        session.rows().replace(replaced, removed, round.ownership);
        session.rows().add(known.getOrDefault(false, List.of()));
        round.book(abandoned);
        return round.steps.stream().map(Step::outcome).toList();
    }

    /** The documents that their source rows give up, and that nobody takes over. */
    private Map<String, Step> abandoned() {
        Map<String, Step> abandoned = new LinkedHashMap<>();
        for (Step step : steps) {
            String owned = step.ownedBefore(terms.rootTable());
            if (owned != null && (step.removes() || step.writes())) {
                abandoned.put(owned, step);
            }
        }
        writers.forEach(step -> abandoned.remove(step.documentKey()));
        return abandoned;
    }

    private void book(Map<String, Step> abandoned) throws SQLException {
        Map<EntryKey, Booking> bookings = new LinkedHashMap<>();
        List<Entry> dropped = new ArrayList<>();
        for (Step step : steps) {
            Booking booking = step.booking(terms);
            if (booking != null) {
                bookings.put(EntryKey.of(booking.entry()), booking);
            }
            Optional.ofNullable(step.settled()).ifPresent(dropped::add);
        }
        for (Step step : writers) {
            Entry owner = ownership.ownerOf(step.documentKey());
            if (owner == null || EntryKey.of(owner).equals(new EntryKey(terms.pipeline(), step.key()))) {
                continue;
            }
            Booking own = bookings.getOrDefault(EntryKey.of(owner), new Booking(owner, owner, null, null));
            if (owner.seen().status() == Status.REPLACED) {
                dropped.add(owner);
            } else if (step.documentKey().equals(own.entry().applied().documentKey())) {
                bookings.put(
                        EntryKey.of(owner), new Booking(own.entry().withoutRows(), owner, own.findings(), own.kept()));
            }
        }
        List<Booking> all = new ArrayList<>(bookings.values());
        if (!terms.appliesDeletes()) {
            abandoned.values().forEach(step -> all.add(leftBehind(Objects.requireNonNull(step.before()))));
        }
        session.ledger().write(all, dropped);
    }

    /** An entry for rows that stay under a key that their source row no longer has, so that they yield their keys. */
    private Booking leftBehind(Entry former) {
        long revision = Entry.newRevision();
        String name = StoredText.asKey(former.sourceKey() + " (replaced " + Long.toHexString(revision) + ")");
        Entry.Seen seen = new Entry.Seen(
                Status.REPLACED,
                former.seen().position(),
                null,
                null,
                former.seen().contract(),
                0,
                0,
                null);
        return new Booking(new Entry(terms.pipeline(), name, revision, seen, former.applied()), null, List.of(), null);
    }
}
