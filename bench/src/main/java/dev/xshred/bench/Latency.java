package dev.xshred.bench;

import dev.xshred.engine.contract.Contract;
import dev.xshred.pipeline.connect.ConnectorConfig;
import dev.xshred.pipeline.deploy.Connectors;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The time from a commit at the source to the commit of its rows, while documents arrive at half the top rate. */
final class Latency {
    private static final double POLL_SECONDS = 1;

    private final Rig rig;
    private final Contract contract;
    private final Sink sink;
    private final Database source;
    private final Documents documents;
    private final List<String> connectors;

    private Latency(Rig rig, Contract contract, Sink sink, Database source, Documents documents) throws SQLException {
        this.rig = rig;
        this.contract = contract;
        this.sink = sink;
        this.source = source;
        this.documents = documents;
        source.createSourceTable();
        Map<String, String> settings = new HashMap<>(source.sourceSettings("incrementing"));
        settings.put("poll.interval.ms", Long.toString(Math.round(POLL_SECONDS * 1_000)));
        ConnectorConfig poller = Connectors.source(sink.pipeline(rig.newName(), settings));
        rig.deployPaused(poller);
        this.connectors = List.of(poller.name(), sink.connector());
    }

    static void measure(Rig rig, Contract contract, Documents documents, int repeats, Comparisons report)
            throws Exception {
        try (Sink sink = new Sink(rig, contract, 1);
                Database source = rig.newDatabase()) {
            Latency test = new Latency(rig, contract, sink, source, documents);
            double rate = Series.inTurns(1, List.of(test::topRate)).get(0).median() / 2;
            Series delays = Series.empty();
            for (int i = 0; i < repeats; i++) {
                delays.values().add(test.delayOfNearlyAll(rate));
            }
            rig.connect().delete(test.connectors.get(0));
            report.add(new Comparison(
                    "Source commit to target commit, 99th percentile, at " + Comparisons.figure(rate) + " documents/s",
                    "the poll interval plus 1 s",
                    "s",
                    delays,
                    new Series(Collections.nCopies(repeats, POLL_SECONDS + 1))));
        }
    }

    /** Documents a second from a filled table to empty ones. */
    private double topRate() throws SQLException {
        long end = reset() + documents.count();
        source.insert(documents, 0, documents.count());
        return documents.count() / rig.timeUntil(() -> sink.database().consumed() >= end, connectors);
    }

    /** With one partition, the sink's offset says how many of the documents are in the tables. */
    private double delayOfNearlyAll(double rate) throws SQLException {
        long before = reset();
        List<Long> committedAt = new ArrayList<>();
        List<Double> delays = new ArrayList<>();
        connectors.forEach(rig.connect()::resume);
        long start = System.nanoTime();
        rig.await(
                () -> {
                    int due = (int) Math.min(documents.count(), Rig.secondsSince(start) * rate);
                    source.insert(documents, committedAt.size(), due);
                    committedAt.addAll(Collections.nCopies(due - committedAt.size(), System.nanoTime()));
                    long arrived = sink.database().consumed() - before;
                    while (delays.size() < arrived) {
                        delays.add(Rig.secondsSince(committedAt.get(delays.size())));
                    }
                    return delays.size() == documents.count();
                },
                connectors);
        connectors.forEach(rig::pause);
        sink.database().requireLoaded(documents.count());
        Collections.sort(delays);
        return delays.get((int) (delays.size() * 0.99));
    }

    /** Gives the sink's offset. */
    private long reset() throws SQLException {
        // TRUNCATE would send the poller back to the start, with one record more than there are documents.
        source.execute("DELETE FROM " + Database.SOURCE_TABLE);
        source.execute("VACUUM " + Database.SOURCE_TABLE);
        sink.database().emptyWithLedger(contract.layout());
        return sink.database().consumed();
    }
}
