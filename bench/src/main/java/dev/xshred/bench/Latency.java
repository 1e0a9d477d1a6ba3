package dev.xshred.bench;

import dev.xshred.engine.contract.Contract;
import java.util.Collections;
import java.util.List;

/** How long a document takes while others arrive at half the top rate. */
final class Latency {
    private Latency() {}

    static void measure(Rig rig, Contract contract, Documents documents, int repeats, Comparisons report)
            throws Exception {
        try (LiveWrites live = new LiveWrites(rig, contract, documents)) {
            double rate = Series.inTurns(1, List.of(() -> live.topRate(documents.count())))
                            .get(0)
                            .median()
                    / 2;
            Series delays = Series.empty();
            for (int i = 0; i < repeats; i++) {
                live.empty();
                delays.values().add(live.delayOfNearlyAll(rate, arrived -> true));
            }
            report.add(new Comparison(
                    "Source commit to target commit, 99th percentile, at " + Comparisons.figure(rate) + " documents/s",
                    "the poll interval plus 1 s",
                    "s",
                    delays,
                    new Series(Collections.nCopies(repeats, LiveWrites.POLL_SECONDS + 1))));
        }
    }
}
