package dev.xshred.sink;

import dev.xshred.database.decide.Outcome;
import dev.xshred.database.load.WriteQueue;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one task has done. */
final class SinkMetrics implements SinkMetricsMXBean {

    private final Map<Outcome.Result, Long> results = new EnumMap<>(Outcome.Result.class);
    private final Map<String, Long> rejections = new TreeMap<>();
    private long rows;
    private long batches;
    private long retries;
    private Duration total = Duration.ZERO;
    private Duration last = Duration.ZERO;
    private Duration longest = Duration.ZERO;
    private @Nullable Instant newest;
    private volatile @Nullable WriteQueue queue;

    void watch(WriteQueue started) {
        queue = started;
    }

    synchronized void committed(List<Outcome> outcomes, Duration took) {
        for (Outcome outcome : outcomes) {
            // A blocked document was counted when it was first rejected.
            if (outcome.isRerun() && outcome.result() != Outcome.Result.LOADED) {
                continue;
            }
            results.merge(outcome.result(), 1L, Long::sum);
            rows += outcome.rows();
            if (outcome.result() == Outcome.Result.REJECTED) {
                rejections.merge(outcome.findings().get(0).code(), 1L, Long::sum);
            }
            Instant readAt = outcome.incoming().change().readAt();
            newest = newest == null || readAt.isAfter(newest) ? readAt : newest;
        }
        batches++;
        total = total.plus(took);
        last = took;
        longest = took.compareTo(longest) > 0 ? took : longest;
    }

    synchronized void retrying() {
        retries++;
    }

    private synchronized long count(Outcome.Result result) {
        return results.getOrDefault(result, 0L);
    }

    @Override
    public long getDocumentsLoaded() {
        return count(Outcome.Result.LOADED);
    }

    @Override
    public long getDocumentsRejected() {
        return count(Outcome.Result.REJECTED);
    }

    @Override
    public long getDocumentsDeleted() {
        return count(Outcome.Result.DELETED);
    }

    @Override
    public long getDocumentsSkipped() {
        return count(Outcome.Result.SKIPPED);
    }

    @Override
    public synchronized long getRows() {
        return rows;
    }

    @Override
    public synchronized Map<String, Long> getRejectionsByCode() {
        return new TreeMap<>(rejections);
    }

    @Override
    public synchronized long getBatches() {
        return batches;
    }

    @Override
    public synchronized long getBatchMillisTotal() {
        return total.toMillis();
    }

    @Override
    public synchronized long getBatchMillisLast() {
        return last.toMillis();
    }

    @Override
    public synchronized long getBatchMillisMax() {
        return longest.toMillis();
    }

    @Override
    public synchronized long getRetries() {
        return retries;
    }

    @Override
    public synchronized long getNewestDocumentAgeMillis() {
        return newest == null
                ? -1
                : Math.max(0, Duration.between(newest, Instant.now()).toMillis());
    }

    @Override
    public long getQueuedBytes() {
        WriteQueue watched = queue;
        return watched == null ? 0 : watched.bytes();
    }

    @Override
    public long getOldestQueuedMillis() {
        WriteQueue watched = queue;
        return watched == null ? 0 : watched.longestWait().toMillis();
    }
}
