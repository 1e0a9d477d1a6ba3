package dev.xshred.source;

import dev.xshred.database.source.SourceRow;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Rows on their way from the source to the topic. If that takes long, their worker may have hung and been replaced, and
 * they may land behind newer versions, where compaction would keep them. So late rows are read again.
 *
 * <p>Times are those of the monotonic clock. Acknowledgements come from the producer's thread.
 */
final class Delivery {
    /** Less than a cluster takes to give a silent worker up. */
    static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Map<String, String> fingerprints = new LinkedHashMap<>();
    private long readAt;
    private long acknowledgedAt;
    private int open;
    private boolean readAgain;

    /** @param readAt from before the reading began */
    Delivery(List<SourceRow> rows, long readAt) {
        rows.forEach(row -> fingerprints.put(row.key(), row.fingerprint()));
        this.readAt = readAt;
    }

    /** A record that knows its delivery, since Connect acknowledges with the object that it was given. */
    final class Part extends SourceRecord {
        private Part(Map<String, String> partition, Map<String, Object> offset, Emitter.Message message) {
            super(
                    partition,
                    offset,
                    message.topic(),
                    null,
                    message.key().schema(),
                    message.key().value(),
                    message.value().schema(),
                    message.value().value(),
                    null,
                    message.headers());
        }

        void acknowledge(long now) {
            synchronized (Delivery.this) {
                open--;
                acknowledgedAt = now;
            }
        }
    }

    synchronized SourceRecord add(Map<String, String> partition, Map<String, Object> offset, Emitter.Message message) {
        open++;
        return new Part(partition, offset, message);
    }

    /** By key. */
    Map<String, String> fingerprints() {
        return fingerprints;
    }

    /** Whether every record was in the topic soon after the last reading. */
    synchronized boolean isSettled() {
        return open == 0 && !isLate(acknowledgedAt);
    }

    /**
     * A task that wakes is stopped within moments, so it cannot wait for the acknowledgements. It does so the second
     * time, or a broker that is down would have the source read over and over.
     */
    synchronized boolean isOverdue(long now) {
        return open == 0 ? isLate(acknowledgedAt) : !readAgain && isLate(now);
    }

    synchronized void readAgainAt(long time) {
        readAt = time;
        readAgain = true;
    }

    private boolean isLate(long time) {
        return time - readAt > PATIENCE.toNanos();
    }
}
