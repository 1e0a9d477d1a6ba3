package dev.xshred.source;

import dev.xshred.database.source.SourceRow;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Tracks one page of rows from reading until Kafka acknowledges them. If that takes long, the worker may have hung and
 * been replaced. Its records could then land after newer versions, and compaction would keep the stale ones. So the
 * rows of a late delivery are read again, and resent if they have changed.
 *
 * <p>Times are those of the monotonic clock. Acknowledgements come from the producer's thread.
 */
final class Delivery {
    /** A delivery is late after this time, which is shorter than Connect takes to replace an unresponsive worker. */
    static final Duration PATIENCE = Duration.ofSeconds(5);

    private final Map<String, String> fingerprints = new LinkedHashMap<>();
    private long readAt;
    private long acknowledgedAt;
    private int open;
    private boolean readAgain;

    /** @param readAt a time taken before the query began */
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

    /** The fingerprint of each row as it was sent, by key. */
    Map<String, String> fingerprints() {
        return fingerprints;
    }

    /** Whether every record was acknowledged within the timeout of the last read. */
    synchronized boolean isSettled() {
        return open == 0 && !isLate(acknowledgedAt);
    }

    /**
     * Whether the rows must be read again now. The first re-read does not wait for acknowledgements, because a task
     * that resumes after a hang is stopped within moments. Later ones do wait, or a broker outage would cause endless
     * re-reads.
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
