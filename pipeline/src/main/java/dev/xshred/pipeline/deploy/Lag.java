package dev.xshred.pipeline.deploy;

import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.PartitionProgress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * How far the tables are behind one partition. It counts from the ledger's offset, not the consumer group's, since
 * that is what the tables hold.
 *
 * @param stored the offset of the next record to be stored
 */
public record Lag(int partition, long stored, long end, long behind) {
    /** One for each partition; none if the topic does not exist yet. */
    public static List<Lag> of(
            Properties kafka, String topic, Map<Partition, PartitionProgress> ledger, Duration timeout) {
        return TopicEnd.of(kafka, topic, timeout).stream()
                .map(end -> of(topic, end, ledger))
                .toList();
    }

    static Lag of(String topic, TopicEnd at, Map<Partition, PartitionProgress> ledger) {
        PartitionProgress progress = ledger.get(new Partition(topic, at.partition()));
        long stored = progress == null ? 0 : progress.nextOffset();
        // An offset past the end belongs to a former topic of this name, and the sink will start again.
        long next = stored > at.end() ? at.start() : Math.max(stored, at.start());
        return new Lag(
                at.partition(),
                stored,
                at.end(),
                at.last() != null && next > at.last().offset() ? 0 : at.end() - next);
    }
}
