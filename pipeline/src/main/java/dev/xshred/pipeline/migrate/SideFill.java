package dev.xshred.pipeline.migrate;

import dev.xshred.database.Backoff;
import dev.xshred.database.Batches;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.Sought;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.WriteQueue;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.originals.Originals;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings the side tables up to date with the live tables. It follows the live ledger, so it catches up with any writer,
 * and never writes a document that has been erased.
 *
 * <p>A document that has changed is deleted and inserted again. That is safe since nobody reads these tables, and it
 * gives the rows the same ids as in the live tables.
 */
final class SideFill implements AutoCloseable {
    private static final int KEYS_AT_ONCE = 2_000;

    private final Undertaking work;
    private final TargetSettings aside;
    private final StoredLedger sideLedger;
    private final CarriedValues carried;
    private final Rereading rereading;
    private final List<Originals.Store> stores;
    private final Function<Sought.Place, Optional<Document>> records;
    private final Mapping mapping;

    /** Used by the calling thread, and only while the queue is idle. */
    private final Loader loader;

    private final WriteQueue queue;

    SideFill(Undertaking work, Transactions transactions, CarriedValues.Ids ids) {
        PipelineTarget target = work.target();
        this.work = work;
        // A delete is mirrored only where the rows are kept, or have been removed already.
        this.aside = target.settings()
                .aside(work.names().to().fingerprint())
                .with(TargetSettings.Deletes.KEEP)
                .with(TargetSettings.ExistingRows.REPLACE);
        this.sideLedger = new StoredLedger(transactions, aside);
        this.carried = new CarriedValues(
                work.names(), new StoredDocuments(transactions, target.settings(), work.formerMapping()), ids);
        this.rereading = new Rereading(work, carried.needsFormerRows());
        this.stores = work.stores();
        this.records = work.records();
        this.mapping = work.mapping().with(carried.layout());
        this.loader = newLoader();
        int writers = loader.allowsAnyOrder() ? work.capacity().writers() : 1;
        this.queue = new WriteQueue(
                newLoader(),
                new WriteQueue.Bounds(
                        work.capacity().queueBytes(), WriteQueue.Bounds.DEFAULT.batchSize(), Duration.ofMillis(500)),
                "xshred-writer");
        IntStream.range(1, writers).forEach(helper -> queue.addHelper(newLoader()));
    }

    private Loader newLoader() {
        return new Loader(
                work.target().connection(), aside, mapping, work.target().patience(), Loader.Listener.NONE);
    }

    /** The caller closes it. */
    Gap measure() {
        Gap gap = new Gap();
        return work.ledger().inquire((database, ledger) -> {
            gap.measure(database, ledger, aside);
            return gap;
        });
    }

    /** Writes every document of the gap whose XML it can find, and then calls {@code close} on the gap. */
    void mend(Gap first) throws InterruptedException {
        Gap gap = first;
        try {
            if (makeRoom(gap)) {
                gap.close();
                gap = measure();
            }
            for (Iterator<Originals.Store> rest = stores.iterator(); rest.hasNext() && gap.loaded.size() > 0; ) {
                if (mirrorLoaded(rest.next(), gap.loaded) >= gap.loaded.size() || !rest.hasNext()) {
                    break;
                }
                gap.close();
                gap = measure();
                makeRoom(gap);
            }
            // Last, so that neither a rejected nor a deleted document takes a key from a loaded one.
            for (Iterator<String> rest = gap.others.iterator(); rest.hasNext(); ) {
                mirrorOthers(Spool.take(rest, KEYS_AT_ONCE).stream()
                        .map(Sought::parse)
                        .toList());
            }
        } finally {
            gap.close();
        }
    }

    /** @return whether there is more to mirror than the gap knows of */
    private boolean makeRoom(Gap gap) {
        boolean widened = false;
        for (Iterator<String> rest = gap.obsolete.iterator(); rest.hasNext(); ) {
            List<String> keys = Spool.take(rest, KEYS_AT_ONCE);
            Map<String, Entry> live = work.ledger().entries(keys);
            List<Entry> stale = sideLedger.entries(keys).values().stream()
                    .filter(entry -> !holdsLastRows(entry, live.get(entry.sourceKey())))
                    .toList();
            loader.discard(stale.stream().map(Entry::sourceKey).toList());
            // Removing a file's entry can reveal that its deletion is still to be mirrored.
            widened |= stale.stream().anyMatch(entry -> entry.seen().ownName() != null);
        }
        // One of these may have had a key that a rejected document needs.
        for (Iterator<String> rest = gap.lostAside.iterator(); gap.obsolete.size() > 0 && rest.hasNext(); ) {
            List<String> keys = Spool.take(rest, KEYS_AT_ONCE);
            List<String> blocked = sideLedger
                    .ask(Map.<String, List<Finding>>of(), (entries, search) -> search.findings(keys))
                    .entrySet()
                    .stream()
                    .filter(findings -> Set.of(FindingCode.KEY_TAKEN, FindingCode.DUPLICATE_KEY, FindingCode.REFUSED)
                            .contains(findings.getValue().get(0).code()))
                    .map(Map.Entry::getKey)
                    .toList();
            loader.discard(blocked);
            widened |= !blocked.isEmpty();
        }
        return widened;
    }

    /** Whether the side tables have the rows left by a deleted or rejected document, whose XML may no longer exist. */
    static boolean holdsLastRows(@Nullable Entry mirror, @Nullable Entry live) {
        if (mirror == null
                || live == null
                || live.seen().status() == Status.LOADED
                || mirror.document() == null
                || live.document() == null) {
            return false;
        }
        LedgerPosition applied = live.applied().position();
        return applied != null
                && mirror.applied().position() != null
                && applied.isSameReadingAs(mirror.applied().position());
    }

    /** @return how many it has written */
    private long mirrorLoaded(Originals.Store store, Spool sought) throws InterruptedException {
        boolean startsEmpty = !sideLedger.ask(false, (entries, search) -> search.hasEntries());
        AtomicLong written = new AtomicLong();
        rereading.read(
                store.open(sought, startsEmpty ? sought.size() : work.documents()),
                work.capacity(),
                (page, isWhole) -> {
                    List<Rereading.Found> wanted = isWhole && !startsEmpty ? unmirrored(page) : page;
                    Iterator<RowSet> rows = carried.addTo(wanted).iterator();
                    for (Rereading.Found found : wanted) {
                        queue.add(loader.fit(mirror(found, rows.next(), position(found), found.entry())), null);
                    }
                    written.addAndGet(wanted.size());
                    return queue.awaitRoom(Backoff.FOR_EVER);
                });
        queue.drain(Backoff.FOR_EVER);
        return written.get();
    }

    /**
     * A source version that is newer than the ledger's may be written now, since the sink would write it after the swap
     * anyway.
     */
    private static LedgerPosition position(Rereading.Found found) {
        LedgerPosition seen = found.entry().seen().position();
        return found.newer() == null ? seen : found.newer().position().placedAgainst(seen);
    }

    private List<Rereading.Found> unmirrored(List<Rereading.Found> page) {
        Function<Rereading.Found, List<String>> keys = found -> Stream.concat(
                        Stream.of(mirror(found, found.rows(), position(found), found.entry())
                                .ledgerKey()),
                        Stream.ofNullable(found.entry().seen().ownName()).map(StoredText::asKey))
                .toList();
        Map<String, Entry> mirrors =
                sideLedger.entries(page.stream().map(keys).flatMap(List::stream).toList());
        return page.stream()
                .filter(found -> keys.apply(found).stream()
                        .map(mirrors::get)
                        .noneMatch(mirror -> mirror != null
                                && Objects.equals(
                                        mirror.seen().ownName(),
                                        found.entry().seen().ownName())))
                .toList();
    }

    private static Incoming mirror(Rereading.Found found, RowSet rows, LedgerPosition position, Entry entry) {
        Document document = found.document();
        return new Incoming.Mirror(
                new Change.Upsert(
                        document.key(), position.version(), position.readAt(), rows, document.xml(), document.source()),
                position,
                entry);
    }

    /** The two versions of an entry go into one batch, where a deleted document yields its keys at once. */
    private void mirrorOthers(List<Sought> page) {
        List<String> keys = page.stream().map(Sought::sourceKey).toList();
        Map<String, Entry> live = work.ledger().entries(keys);
        Map<String, Entry> mirrors = sideLedger.entries(keys);
        Iterator<List<Fitted>> versions = page.stream()
                .filter(sought -> Optional.ofNullable(live.get(sought.sourceKey()))
                        .filter(entry -> entry.seen().status() != Status.LOADED)
                        .isPresent())
                .map(sought ->
                        versions(
                                        Objects.requireNonNull(live.get(sought.sourceKey())),
                                        sought,
                                        mirrors.get(sought.sourceKey()))
                                .stream()
                                .map(loader::fit)
                                .toList())
                .iterator();
        while (versions.hasNext()) {
            loader.write(Batches.take(
                            versions,
                            KEYS_AT_ONCE,
                            work.capacity().batchBytes(),
                            some -> some.stream().mapToLong(Fitted::bytes).sum())
                    .stream()
                    .flatMap(List::stream)
                    .toList());
        }
    }

    /**
     * The versions to write: the one that gave the live rows, if it is needed and found, and then the newest. None if
     * kept rows would be lost.
     */
    private List<Incoming> versions(Entry entry, Sought sought, @Nullable Entry mirror) {
        List<Incoming> versions = new ArrayList<>();
        LedgerPosition seen = entry.seen().position();
        boolean holds = holdsLastRows(mirror, entry);
        if (mirror != null
                && !holds
                && Objects.equals(mirror.seen().ownName(), entry.seen().ownName())) {
            // It has changed since the gap was measured.
            return versions;
        }
        if (entry.document() != null && !holds) {
            Optional.ofNullable(sought.record())
                    .flatMap(records)
                    .filter(document -> rereading.gaveRows(entry, document))
                    .ifPresent(document -> versions.add(shredded(
                            entry,
                            document,
                            Objects.requireNonNull(entry.applied().position()))));
        }
        if (entry.seen().status() == Status.REJECTED) {
            versions.add(work.ledger()
                    .kept(entry.sourceKey())
                    .map(document -> shredded(entry, document, seen))
                    .orElseGet(() -> stillRejected(entry)));
        } else if (entry.document() == null ? mirror == null : holds || !versions.isEmpty()) {
            versions.add(new Incoming.Mirror(
                    new Change.Delete(entry.sourceKey(), seen.version(), seen.readAt()), seen, entry));
        }
        return versions;
    }

    private Incoming shredded(Entry entry, Document document, LedgerPosition position) {
        Rereading.Found found = rereading.of(entry, document);
        return mirror(found, carried.addTo(List.of(found)).get(0), position, entry);
    }

    /** For a document whose XML was purged, or was never kept. */
    private Incoming stillRejected(Entry entry) {
        List<Finding> findings = work.ledger().findings(entry.sourceKey());
        RowSet rows = new RowSet.Rejected(
                entry.seen().ownName() == null ? null : entry.sourceKey(),
                findings.isEmpty()
                        ? List.of(Finding.of(FindingCode.NO_DOCUMENT, "the ledger has no XML of it"))
                        : findings);
        return mirror(
                new Rereading.Found(entry, new Document(entry.sourceKey(), null), rows, null, null),
                rows,
                entry.seen().position(),
                entry);
    }

    @Override
    public void close() {
        queue.close();
        loader.close();
    }
}
