package dev.xshred.database.stored;

import dev.xshred.database.SetupException;
import dev.xshred.database.ledger.Booking;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Ledger;
import dev.xshred.database.ledger.LedgerSearch;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pipeline's rejected documents, however many they are. */
public final class Rejections {

    /** The findings hold the document's own values. */
    public record Rejection(Entry entry, List<Finding> findings) {}

    /**
     * @param keys empty for all
     * @param code only those with a finding of this code
     * @param before only those that were read from the source before this time
     * @param status loaded, for the documents in which a policy has changed a value
     */
    public record Filter(
            List<String> keys,
            @Nullable String code,
            @Nullable Instant before,
            Status status) {
        public Filter(List<String> keys, @Nullable String code, @Nullable Instant before) {
            this(keys, code, before, Status.REJECTED);
        }

        boolean accepts(Rejection rejection) {
            Entry.Seen seen = rejection.entry().seen();
            return seen.status() == status
                    && !rejection.findings().isEmpty()
                    && (code == null
                            || rejection.findings().stream()
                                    .anyMatch(finding -> finding.code().equals(code)))
                    && (before == null || seen.position().readAt().isBefore(before));
        }
    }

    private final StoredLedger ledger;

    public Rejections(StoredLedger ledger) {
        this.ledger = ledger;
    }

    /** @throws SetupException if one of the filter's source keys lacks its status */
    public void requireStatus(Filter filter) {
        List<String> keys = filter.keys();
        Map<String, Entry> entries =
                ledger.entries(keys.stream().map(StoredText::asKey).toList());
        for (String key : keys) {
            Entry entry = entries.get(StoredText.asKey(key));
            if (entry == null) {
                ledger.requirePipeline();
                throw new SetupException("the pipeline " + ledger.pipeline() + " has no source key " + key);
            }
            if (entry.seen().status() != filter.status()) {
                throw new SetupException(key + " is " + entry.seen().status() + ", not " + filter.status());
            }
        }
    }

    /** In the order of their keys. No transaction is open while the reader works. */
    public void each(Filter filter, Consumer<Rejection> reader) {
        inBatches(
                filter,
                keys -> ledger.<List<Rejection>>ask(
                                List.of(), (entries, search) -> matching(keys, entries.read(keys), search, filter))
                        .forEach(reader));
    }

    /** @param document null if its XML was never kept, or was purged */
    public record Kept(Rejection rejection, @Nullable Document document) {}

    /** Like {@link #each}, with the kept documents. */
    public KeptReader withDocuments(Filter filter) {
        return new KeptReader(filter);
    }

    /** Reads rejections with their documents, a batch at a time. One thread reads, and any may close it. */
    public final class KeptReader implements AutoCloseable {
        private final Filter filter;
        private final Spool keys;
        private final SizedBatches batches;
        private Iterator<Kept> batch = Collections.emptyIterator();

        private KeptReader(Filter filter) {
            this.filter = filter;
            this.keys = keysOf(filter);
            this.batches = new SizedBatches(
                    keys.iterator(),
                    some -> ledger.ask(Map.of(), (entries, search) -> {
                        Map<String, Long> bytes = new HashMap<>(search.findingBytes(some));
                        entries.keptBytes(some).forEach((key, xml) -> bytes.merge(key, xml, Long::sum));
                        return bytes;
                    }));
        }

        /** Null after the last. */
        public @Nullable Kept next() {
            while (!batch.hasNext() && batches.hasNext()) {
                List<String> some = batches.next();
                batch = ledger.<List<Kept>>ask(List.of(), (entries, search) -> read(some, entries, search))
                        .iterator();
            }
            return batch.hasNext() ? batch.next() : null;
        }

        /** The XML is read after its entry, so if it is of a later version, a write on condition of that entry fails. */
        private List<Kept> read(List<String> some, Ledger entries, LedgerSearch search) throws SQLException {
            List<Rejection> found = matching(some, entries.read(some), search, filter);
            Map<String, Document> documents = entries.kept(some);
            return found.stream()
                    .map(one -> new Kept(one, documents.get(one.entry().sourceKey())))
                    .toList();
        }

        @Override
        public void close() {
            keys.close();
        }
    }

    /**
     * Clears the kept XML, the source's other columns and the values in the findings. The entries stay rejected.
     *
     * @return how many rejected documents now have none of these
     */
    public long purge(Filter filter) {
        ledger.migrate();
        long[] purged = {0};
        inBatches(
                filter, keys -> purged[0] += ledger.ask(0, (entries, search) -> purge(keys, entries, search, filter)));
        return purged[0];
    }

    private static int purge(List<String> keys, Ledger entries, LedgerSearch search, Filter filter)
            throws SQLException {
        List<Booking> bookings = new ArrayList<>();
        for (Rejection rejection : matching(keys, entries.lock(keys), search, filter)) {
            List<Finding> findings = rejection.findings().stream()
                    .map(one -> new Finding(one.code(), one.table(), one.column(), one.path(), one.message(), null))
                    .toList();
            bookings.add(new Booking(
                    purged(rejection.entry()), rejection.entry(), new Booking.Details(findings, null, null)));
        }
        entries.write(bookings, List.of());
        return bookings.size();
    }

    /** It waits for no blocker any more, and its new revision keeps a running retry from putting the XML back. */
    private static Entry purged(Entry entry) {
        return new Entry(entry.pipeline(), entry.sourceKey(), Entry.newRevision(), entry.seen(), entry.applied());
    }

    private static List<Rejection> matching(
            List<String> keys, Map<String, Entry> entries, LedgerSearch search, Filter filter) throws SQLException {
        Map<String, List<Finding>> findings = search.findings(keys);
        return keys.stream()
                .map(entries::get)
                .filter(Objects::nonNull)
                .map(entry -> new Rejection(entry, findings.getOrDefault(entry.sourceKey(), List.of())))
                .filter(filter::accepts)
                .toList();
    }

    private void inBatches(Filter filter, Consumer<List<String>> work) {
        try (Spool keys = keysOf(filter)) {
            // A finding holds its value, however long that is.
            new SizedBatches(
                            keys.iterator(),
                            some -> ledger.ask(Map.of(), (entries, search) -> search.findingBytes(some)))
                    .forEachRemaining(work);
        }
    }

    private Spool keysOf(Filter filter) {
        Spool keys = new Spool();
        filter.keys().stream().map(StoredText::asKey).distinct().forEach(keys::add);
        try {
            return !filter.keys().isEmpty()
                    ? keys
                    : ledger.ask(keys, (entries, search) -> {
                        keys.clear();
                        search.withFindings(filter.status(), filter.code(), keys::add);
                        return keys;
                    });
        } catch (RuntimeException e) {
            keys.close();
            throw e;
        }
    }
}
