package dev.xshred.pipeline.deploy;

import dev.xshred.pipeline.ConsumerSettings;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.transform.DocumentHeader;
import dev.xshred.transform.SourceProbe;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Where a partition of a topic ends.
 *
 * @param last null if it has none, or the login may not read it
 */
record TopicEnd(
        int partition, long start, long end, @Nullable LastRecord last) {
    /** A transaction's marker may follow the last record. */
    private static final int READ_BACK = 2;

    private static final Duration LONGEST_READ = Duration.ofSeconds(10);

    /** @param sent null unless xshred's poller wrote it */
    record LastRecord(long offset, Instant time, SourceProbe.@Nullable Sent sent) {}

    /** One for each partition; none if the topic does not exist yet. */
    static List<TopicEnd> of(Properties kafka, String topic, Duration timeout) {
        Properties settings = ConsumerSettings.over(kafka);
        settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, "1048576");
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic, timeout).stream()
                    .map(info -> info.partition())
                    .sorted()
                    .map(number -> new TopicPartition(topic, number))
                    .toList();
            Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions, timeout);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions, timeout);
            Map<Integer, LastRecord> last = lastRecords(consumer, starts, ends);
            return partitions.stream()
                    .map(partition -> new TopicEnd(
                            partition.partition(),
                            starts.getOrDefault(partition, 0L),
                            ends.getOrDefault(partition, 0L),
                            last.get(partition.partition())))
                    .toList();
        } catch (KafkaException e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new PipelineException(
                    "cannot read the end of " + topic + " from " + kafka.get("bootstrap.servers") + ": "
                            + cause.getMessage(),
                    e);
        }
    }

    private static Map<Integer, LastRecord> lastRecords(
            KafkaConsumer<byte[], byte[]> consumer, Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
        Map<Integer, LastRecord> last = new HashMap<>();
        consumer.assign(ends.keySet());
        ends.forEach((partition, end) ->
                consumer.seek(partition, Math.max(starts.getOrDefault(partition, 0L), end - READ_BACK)));
        try {
            for (long start = System.nanoTime();
                    ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue()); ) {
                if (System.nanoTime() - start > LONGEST_READ.toNanos()) {
                    return Map.of();
                }
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> last.put(
                                record.partition(),
                                new LastRecord(
                                        record.offset(), Instant.ofEpochMilli(record.timestamp()), sent(record))));
            }
        } catch (AuthorizationException e) {
            return Map.of();
        }
        return last;
    }

    private static SourceProbe.@Nullable Sent sent(ConsumerRecord<byte[], byte[]> record) {
        Header found = record.headers().lastHeader(DocumentHeader.NAME);
        try {
            DocumentHeader header =
                    found == null || record.value() == null ? null : DocumentHeader.parse(found.value());
            return header == null || header.version() == null
                    ? null
                    : new SourceProbe.Sent(
                            header.key(),
                            header.version().scheme(),
                            header.version().position());
        } catch (DataException e) {
            return null;
        }
    }
}
