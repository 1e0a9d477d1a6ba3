package dev.xshred.pipeline.deploy;

import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.PartitionProgress;
import dev.xshred.pipeline.PipelineException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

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
        var settings = new Properties();
        settings.putAll(kafka);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
        settings.put(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, "false");
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic, timeout).stream()
                    .map(info -> info.partition())
                    .sorted()
                    .map(number -> new TopicPartition(topic, number))
                    .toList();
            Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions, timeout);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, timeout);
            return partitions.stream()
                    .map(partition -> {
                        PartitionProgress progress = ledger.get(new Partition(topic, partition.partition()));
                        return of(
                                partition.partition(),
                                progress == null ? 0 : progress.nextOffset(),
                                starts.getOrDefault(partition, 0L),
                                ends.getOrDefault(partition, 0L));
                    })
                    .toList();
        } catch (KafkaException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new PipelineException(
                    "cannot read the end of " + topic + " from " + kafka.get("bootstrap.servers") + ": "
                            + cause.getMessage(),
                    e);
        }
    }

    private static Lag of(int partition, long stored, long start, long end) {
        // An offset past the end belongs to a former topic of this name, and the sink will start again.
        return new Lag(partition, stored, end, end - (stored > end ? start : Math.max(stored, start)));
    }
}
