package dev.xshred.database.load;

import dev.xshred.database.decide.WaitGraph;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.fit.Fitter;
import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Entry;
import dev.xshred.engine.document.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs waiting documents again from their kept XML, whichever task or command booked them. */
final class Reruns {
    /** Bounds the memory of the graph. Those that have changed come first, so the rest get their turn. */
    private static final int MOST_WAITS = 100_000;

    /** New documents wait while these are written. */
    private static final int MOST_IN_A_TURN = 10_000;

    private static final int MOST_IN_A_BATCH = 2_000;
    private static final long MOST_XML_IN_A_BATCH = 2 * 1024 * 1024;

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
            run += writer.write(shred(batch)).size();
            first += batch.size();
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

    private List<List<Fitted>> shred(List<List<WaitGraph.Waiter>> groups) {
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
                if (entry != null && kept != null) {
                    changes.add(fitter.fit(
                            Incoming.Rerun.of(entry, kept, mapping.shredder().apply(kept), waiter.blockers())));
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
