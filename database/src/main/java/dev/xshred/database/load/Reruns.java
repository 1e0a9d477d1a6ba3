package dev.xshred.database.load;

import dev.xshred.database.MemoryBudget;
import dev.xshred.database.decide.WaitGraph;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Fitter;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Entry;
import dev.xshred.engine.document.Document;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs waiting documents again from their kept XML, whichever task or command rejected them. */
final class Reruns {
    private static final Logger LOG = LoggerFactory.getLogger(Reruns.class);

    /** Bounds the memory of the graph. Those that have changed come first, so the rest get their turn. */
    private static final int MOST_WAITS = 100_000;

    /** New documents wait while these are written. */
    private static final int MOST_IN_A_TURN = 10_000;

    private static final int MOST_IN_A_BATCH = 2_000;
    private static final long MOST_XML_IN_A_BATCH = 2 * 1024 * 1024;

    /** The writer does nothing else meanwhile, and its own queue may be what takes the room. */
    private static final Duration WAIT_FOR_MEMORY = Duration.ofSeconds(1);

    private final MemoryBudget budget = MemoryBudget.ofJvm();
    private final Sessions sessions;
    private final BatchWriter writer;
    private final Mapping mapping;

    Reruns(Sessions sessions, BatchWriter writer, Mapping mapping) {
        this.sessions = sessions;
        this.writer = writer;
        this.mapping = mapping;
    }

    /** @return how many were run; 0 once no more are due */
    int runSome() {
        List<List<WaitGraph.Waiter>> due =
                WaitGraph.due(sessions.ask(session -> session.waits().open(MOST_WAITS)));
        int run = 0;
        for (int first = 0; first < due.size() && run < MOST_IN_A_TURN; ) {
            List<List<WaitGraph.Waiter>> batch =
                    nextBatch(due.subList(first, Math.min(due.size(), first + MOST_IN_A_BATCH)));
            try (MemoryBudget.Lease shredded = budget.draining()) {
                List<List<Fitted>> groups = shred(batch, shredded);
                if (groups.isEmpty()) {
                    LOG.info(
                            "There is no memory just now to run {} waiting documents again",
                            batch.get(0).size());
                    break;
                }
                run += writer.write(groups).size();
                first += groups.size();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("interrupted");
            }
        }
        return run;
    }

    /** At least one group, however large, since it can only be written whole. */
    private List<List<WaitGraph.Waiter>> nextBatch(List<List<WaitGraph.Waiter>> groups) {
        Map<String, Long> sizes = sessions.ask(session -> session.ledger().keptBytes(keysOf(groups)));
        long bytes = 0;
        for (int taken = 0; taken < groups.size(); taken++) {
            bytes += groups.get(taken).stream()
                    .mapToLong(waiter -> sizes.getOrDefault(waiter.sourceKey(), 0L))
                    .sum();
            if (taken > 0 && bytes > MOST_XML_IN_A_BATCH) {
                return groups.subList(0, taken);
            }
        }
        return groups;
    }

    /** As many of the groups as there is memory for. */
    private List<List<Fitted>> shred(List<List<WaitGraph.Waiter>> groups, MemoryBudget.Lease lease)
            throws InterruptedException {
        long bytes = 0;
        // The XML is read after its entry, so if it is of a later version the write's condition fails.
        Map<String, Entry> entries = sessions.ask(session -> session.ledger().read(keysOf(groups)));
        Map<String, Document> documents =
                sessions.ask(session -> session.ledger().kept(entries.keySet()));
        Fitter fitter = sessions.latest().fitter();
        List<List<Fitted>> shredded = new ArrayList<>();
        for (List<WaitGraph.Waiter> group : groups) {
            List<Fitted> changes = new ArrayList<>();
            for (WaitGraph.Waiter waiter : group) {
                Entry entry = entries.get(waiter.sourceKey());
                Document kept = documents.get(waiter.sourceKey());
                if (entry == null || kept == null) {
                    continue;
                }
                long needed = mapping.heapBytes()
                        .applyAsLong(Objects.requireNonNull(kept.xml()).length());
                try (MemoryBudget.Lease room = budget.reserve(
                                needed, shredded.isEmpty() ? WAIT_FOR_MEMORY : Duration.ZERO)
                        .orElse(null)) {
                    if (room == null) {
                        return shredded;
                    }
                    Fitted change = fitter.fit(
                            Incoming.Rerun.of(entry, kept, mapping.shredder().apply(kept), waiter.blockers()));
                    changes.add(change);
                    bytes += change.bytes();
                    lease.resize(bytes);
                }
            }
            shredded.add(changes);
        }
        return shredded;
    }

    private static List<String> keysOf(List<List<WaitGraph.Waiter>> groups) {
        return groups.stream()
                .flatMap(List::stream)
                .map(WaitGraph.Waiter::sourceKey)
                .toList();
    }
}
