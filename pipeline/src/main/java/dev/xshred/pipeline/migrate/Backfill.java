package dev.xshred.pipeline.migrate;

import dev.xshred.database.Backoff;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.ledger.Backlog;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Sought;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.WriteQueue;
import dev.xshred.database.migrate.Named;
import dev.xshred.database.migrate.SameValues;
import dev.xshred.database.stored.KeySet;
import dev.xshred.database.stored.Spool;
import dev.xshred.engine.document.Document;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.originals.Originals;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Shreds documents again that were loaded under another contract, while the pipeline's other writers run. It writes a
 * document only if its ledger entry is unchanged since it was read, and in small batches, so that nobody waits long for
 * it.
 */
final class Backfill {
    private static final WriteQueue.Bounds GENTLE = new WriteQueue.Bounds(16 << 20, 500, Duration.ofMillis(200));
    private static final int KEYS_AT_ONCE = 2_000;

    /**
     * @param spared loaded documents that the contract would reject, and that stay as they are
     * @param rejected those that were loaded, and are rejected now
     * @param missing those that were not found again
     */
    record Result(long written, Named spared, Named rejected, Named missing) {}

    private final Undertaking work;
    private final boolean acceptsRejections;
    private final String contract;
    private final AtomicLong written = new AtomicLong();
    private final Named rejected = new Named();
    private long sparings;
    private final KeySet sparedKeys = new KeySet();

    private Backfill(Undertaking work, boolean acceptsRejections) {
        this.work = work;
        this.acceptsRejections = acceptsRejections;
        this.contract = work.names().to().fingerprint();
    }

    static Result run(Undertaking work, boolean acceptsRejections) throws InterruptedException {
        Backfill backfill = new Backfill(work, acceptsRejections);
        try (KeySet unused = backfill.sparedKeys) {
            return backfill.run();
        }
    }

    private Result run() throws InterruptedException {
        try (Spool loaded = outdated(Status.LOADED);
                Spool refused = outdated(Status.REJECTED)) {
            if (loaded.size() + refused.size() == 0) {
                return new Result(0, new Named(), rejected, new Named());
            }
        }
        work.listener().step(Migration.BACKFILL);
        if (!work.names().from().fingerprint().equals(contract) && SameValues.under(work.names())) {
            restamp();
        }
        Rereading rereading = new Rereading(work, false);
        try (Loader loader = work.target().loader(work.target().settings());
                WriteQueue queue = started(loader)) {

            for (Originals.Store store : work.stores()) {
                try (Spool sought = outdated(Status.LOADED)) {
                    if (sought.size() > sparings) {
                        rereading.read(
                                store.open(sought, work.documents()),
                                gentle(),
                                (page, isWhole) -> write(page, loader, queue));
                        queue.drain(Backoff.FOR_EVER);
                    }
                }
            }
            retry(rereading, loader, queue);
            queue.drain(Backoff.FOR_EVER);
        }
        Named spared = new Named();
        try (KeySet none = new KeySet();
                Spool keys = sparedKeys.without(none)) {
            keys.forEach(spared::add);
        }
        return new Result(written.get(), spared, rejected, missing());
    }

    private static WriteQueue started(Loader loader) {
        loader.start();
        return new WriteQueue(loader, GENTLE, "xshred-backfill");
    }

    /** Half of the processors, since the sink may be on the same machine. */
    private Capacity gentle() {
        return new Capacity(
                Math.max(1, work.capacity().workers() / 2), work.capacity().memoryBytes());
    }

    private Spool outdated(Status status) {
        return work.list((backlog, found) -> backlog.outdated(contract, status, found));
    }

    private void restamp() {
        try (Spool sought = outdated(Status.LOADED)) {
            for (Iterator<String> rest = sought.iterator(); rest.hasNext(); ) {
                List<String> keys = Spool.take(rest, KEYS_AT_ONCE).stream()
                        .map(line -> Sought.parse(line).sourceKey())
                        .toList();
                work.ledger().inquire((database, ledger) -> {
                    new Backlog(database, ledger, work.ledger().pipeline())
                            .restamp(keys, work.names().from().fingerprint(), contract);
                    return keys;
                });
            }
        }
    }

    private boolean write(List<Rereading.Found> page, Loader loader, WriteQueue queue) throws InterruptedException {
        for (Rereading.Found found : page) {
            Entry entry = found.entry();
            if (entry.seen().contract().equals(contract)) {
                continue;
            }
            Fitted change = loader.fit(
                    found.newer() != null
                            ? found.newer().on(new Incoming.Condition.IfStillAt(entry.sourceKey(), entry.revision()))
                            : Incoming.Rerun.of(entry, found.document(), found.rows(), null));
            if (change.content() instanceof Content.Rejected && !acceptsRejections) {
                sparedKeys.add(entry.sourceKey());
                sparings++;
            } else {
                queue.add(change, outcome -> count(entry, outcome));
                queue.awaitRoom(Backoff.FOR_EVER);
            }
        }
        return true;
    }

    /** The new contract may accept documents that the former one rejected. */
    private void retry(Rereading rereading, Loader loader, WriteQueue queue) throws InterruptedException {
        try (Spool sought = outdated(Status.REJECTED)) {
            for (Iterator<String> rest = sought.iterator(); rest.hasNext(); ) {
                // The XML is read after its entry, so if it is of a later version the write's condition fails.
                for (Entry entry : work.ledger()
                        .entries(Spool.take(rest, KEYS_AT_ONCE).stream()
                                .map(line -> Sought.parse(line).sourceKey())
                                .toList())
                        .values()) {
                    Optional<Document> kept = work.ledger().kept(entry.sourceKey());
                    if (kept.isPresent()) {
                        queue.add(
                                loader.fit(Incoming.Rerun.of(
                                        entry,
                                        kept.get(),
                                        rereading.of(entry, kept.get()).rows(),
                                        null)),
                                outcome -> count(entry, outcome));
                        queue.awaitRoom(Backoff.FOR_EVER);
                    }
                }
            }
        }
    }

    /** On the writer's thread. */
    private void count(Entry before, Outcome outcome) {
        if (outcome.result() == Outcome.Result.LOADED) {
            written.incrementAndGet();
        } else if (outcome.result() == Outcome.Result.REJECTED && before.seen().status() == Status.LOADED) {
            rejected.add(before.sourceKey());
        }
    }

    private Named missing() {
        Named missing = new Named();
        try (Spool sought = outdated(Status.LOADED);
                KeySet left = new KeySet()) {
            sought.forEach(line -> left.add(Sought.parse(line).sourceKey()));
            try (Spool others = left.without(sparedKeys)) {
                others.forEach(missing::add);
            }
        }
        return missing;
    }
}
