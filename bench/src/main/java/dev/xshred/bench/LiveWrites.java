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
import java.util.concurrent.ExecutionException;
import java.util.function.IntPredicate;

/** A poller and one sink task, and the time from a commit at the source to the commit of its rows. */
final class LiveWrites implements AutoCloseable {
    static final double POLL_SECONDS = 1;

    private final Rig rig;
    private final Contract contract;
    private final Documents documents;
    private final Sink sink;
    private final Database source;
    private final List<String> connectors;

    /** How many of the documents the source has. */
    private int written;

    LiveWrites(Rig rig, Contract contract, Documents documents)
            throws SQLException, InterruptedException, ExecutionException {
        this.rig = rig;
        this.contract = contract;
        this.documents = documents;
        this.sink = new Sink(rig, contract, 1);
        this.source = rig.newDatabase();
        source.createSourceTable();
        Map<String, String> settings = new HashMap<>(source.sourceSettings("incrementing"));
        settings.put("poll.interval.ms", Long.toString(Math.round(POLL_SECONDS * 1_000)));
        ConnectorConfig poller = Connectors.source(sink.pipeline(rig.newName(), settings));
        rig.deployPaused(poller);
        this.connectors = List.of(poller.name(), sink.connector());
    }

    Sink sink() {
        return sink;
    }

    /** The rate, in documents a second, of loading this many from the source into empty tables. */
    double topRate(int count) throws SQLException {
        empty();
        long end = sink.database().consumed() + count;
        source.insert(documents, 0, count);
        written = count;
        return count / rig.timeUntil(() -> sink.database().consumed() >= end, connectors);
    }

    /**
     * The 99th percentile, while further documents arrive. With one partition, the sink's offset says how many are in
     * the tables.
     *
     * @param goesOn whether to keep inserting, given how many have been inserted
     */
    double delayOfNearlyAll(double rate, IntPredicate goesOn) throws SQLException {
        long before = sink.database().consumed();
        int first = written;
        List<Long> committedAt = new ArrayList<>();
        List<Double> delays = new ArrayList<>();
        connectors.forEach(rig.connect()::resume);
        long start = System.nanoTime();
        rig.await(
                () -> {
                    boolean writes = written < documents.count() && goesOn.test(written - first);
                    int due = writes
                            ? (int) Math.min(documents.count(), first + Rig.secondsSince(start) * rate)
                            : written;
                    source.insert(documents, written, due);
                    committedAt.addAll(Collections.nCopies(due - written, System.nanoTime()));
                    written = due;
                    long arrived = sink.database().consumed() - before;
                    while (delays.size() < arrived) {
                        delays.add(Rig.secondsSince(committedAt.get(delays.size())));
                    }
                    return !writes && delays.size() == committedAt.size();
                },
                connectors);
        connectors.forEach(rig::pause);
        sink.database().requireLoaded(written);
        Collections.sort(delays);
        return delays.get((int) (delays.size() * 0.99));
    }

    void empty() throws SQLException {
        // TRUNCATE would send the poller back to the start, with one record more than there are documents.
        source.execute("DELETE FROM " + Database.SOURCE_TABLE);
        source.execute("VACUUM " + Database.SOURCE_TABLE);
        sink.database().emptyWithLedger(contract.layout());
        written = 0;
    }

    @Override
    public void close() throws SQLException {
        rig.connect().delete(connectors.get(0));
        sink.close();
        source.close();
    }
}
