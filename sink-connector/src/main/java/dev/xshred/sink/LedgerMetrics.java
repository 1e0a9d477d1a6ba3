package dev.xshred.sink;

import dev.xshred.database.SetupException;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.ledger.LedgerSearch;
import dev.xshred.database.stored.Drift;
import dev.xshred.database.stored.StoredLedger;
import java.time.Duration;
import java.time.Instant;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the ledger only when someone reads a metric, on a connection of its own, so that no writer ever waits for it. */
final class LedgerMetrics implements LedgerMetricsMXBean {
    private static final Logger LOG = LoggerFactory.getLogger(LedgerMetrics.class);
    private static final Duration FRESH_FOR = Duration.ofSeconds(5);
    private static final Duration NEW_FOR = Duration.ofDays(1);

    /** If the query takes longer, the reader gets the previous figures. */
    private static final long PATIENCE_MILLIS = 1_000;

    /** Queries are spaced so that they take at most 1/SHARE of the time. */
    private static final int SHARE = 50;

    private record Figures(LedgerSearch.Noted noted, long unread, long newlyUnread, long stopped) {}

    private final SinkConfig config;
    private volatile @Nullable Figures figures;
    private volatile boolean isAsking;
    private volatile long due = System.nanoTime();

    LedgerMetrics(SinkConfig config) {
        this.config = config;
    }

    private synchronized long read(ToLongFunction<Figures> figure) {
        if (!isAsking && System.nanoTime() - due >= 0) {
            isAsking = true;
            Thread asking = new Thread(this::ask, "xshred-metrics-" + config.connectorName());
            asking.setDaemon(true);
            asking.start();
            try {
                asking.join(PATIENCE_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        Figures known = figures;
        return known == null ? -1 : figure.applyAsLong(known);
    }

    private void ask() {
        long start = System.nanoTime();
        try (Transactions target = new Transactions(config.connection(), Duration.ZERO)) {
            StoredLedger ledger = new StoredLedger(target, config.target());
            Drift drift = ledger.drift(config.contract());
            Instant since = Instant.now().minus(NEW_FOR);
            figures = new Figures(
                    ledger.noted(),
                    drift.unread().size(),
                    drift.unread().stream()
                            .filter(path -> path.firstSeen().isAfter(since))
                            .count(),
                    drift.stopped().size());
            due = start + Math.max(FRESH_FOR.toNanos(), SHARE * (System.nanoTime() - start));
        } catch (SetupException e) {
            LOG.info("Cannot read the ledger for its metrics: {}", e.getMessage());
            figures = null;
            due = System.nanoTime() + FRESH_FOR.toNanos();
        } finally {
            isAsking = false;
        }
    }

    @Override
    public long getOutstandingRejections() {
        return read(known -> known.noted().rejected());
    }

    @Override
    public long getLoadedWithFindings() {
        return read(known -> known.noted().changed());
    }

    @Override
    public long getPossibleGaps() {
        return read(known -> known.noted().possibleGaps());
    }

    @Override
    public long getUnreadPaths() {
        return read(Figures::unread);
    }

    @Override
    public long getNewUnreadPaths() {
        return read(Figures::newlyUnread);
    }

    @Override
    public long getStoppedColumns() {
        return read(Figures::stopped);
    }
}
