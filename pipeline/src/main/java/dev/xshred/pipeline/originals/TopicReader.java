package dev.xshred.pipeline.originals;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.database.ledger.Sought;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.pipeline.ConsumerSettings;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.transform.Converters;
import dev.xshred.transform.RecordDocuments;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads single records of a pipeline's topic, quickly if they are asked for in order. One thread reads, and any may close it. */
public final class TopicReader implements AutoCloseable {
    /** Reading past this many records is quicker than a seek. */
    private static final int NEAR = 500;

    private static final Duration POLL = Duration.ofMillis(500);

    private final Properties settings = new Properties();
    private final Pipeline pipeline;
    private final Duration timeout;
    private final boolean readsText;
    private final Deque<ConsumerRecord<byte[], byte[]>> fetched = new ArrayDeque<>();
    private final Map<TopicPartition, Long> ends = new HashMap<>();
    private @Nullable KafkaConsumer<byte[], byte[]> consumer;
    private long asked;

    /** It connects when it is first asked. */
    public TopicReader(Pipeline pipeline, Properties brokers, Duration timeout) {
        this.pipeline = pipeline;
        this.timeout = timeout;
        this.readsText = Converters.is(pipeline.target().get(Converters.VALUE), Converters.STRING);
        settings.putAll(ConsumerSettings.over(brokers));
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");

        settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, "8");
        settings.put(ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, Long.toString(timeout.toMillis()));
    }

    /** Gives the document at a place; none if the topic no longer has that record. */
    Function<Sought.Place, Optional<Document>> documents(ContractSet contract, Set<String> sourceColumns) {
        RecordDocuments documents = new RecordDocuments(pipeline.transform(), contract, sourceColumns);
        return place -> at(place).map(this::asInSink).flatMap(documents::in);
    }

    private SinkRecord asInSink(ConsumerRecord<byte[], byte[]> read) {
        Object value = readsText && read.value() != null ? new String(read.value(), UTF_8) : read.value();
        SinkRecord record = new SinkRecord(
                read.topic(),
                read.partition(),
                null,
                read.key(),
                null,
                value,
                read.offset(),
                read.timestamp(),
                read.timestampType());
        read.headers().forEach(header -> record.headers().add(header.key(), header.value(), null));
        return record;
    }

    private synchronized Optional<ConsumerRecord<byte[], byte[]>> at(Sought.Place place) {
        try {
            consumer = consumer != null
                    ? consumer
                    : new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
            TopicPartition partition = new TopicPartition(
                    place.partition().topic(), place.partition().number());
            return place.offset() < endOf(consumer, partition, place.offset())
                    ? read(consumer, partition, place.offset())
                    : Optional.empty();
        } catch (KafkaException e) {
            throw failure(
                    String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage()));
        }
    }

    private long endOf(KafkaConsumer<byte[], byte[]> open, TopicPartition partition, long offset) {
        Long end = ends.get(partition);
        // 0 stands for a partition that is gone, or was made again and is empty.
        if (end == null || (end > 0 && offset >= end)) {
            boolean exists = open.partitionsFor(partition.topic()).size() > partition.partition();
            end = exists ? open.endOffsets(List.of(partition)).getOrDefault(partition, 0L) : 0;
            ends.put(partition, end);
        }
        return end;
    }

    private Optional<ConsumerRecord<byte[], byte[]>> read(
            KafkaConsumer<byte[], byte[]> open, TopicPartition partition, long offset) {
        if (!open.assignment().contains(partition) || offset <= asked || offset > open.position(partition) + NEAR) {
            open.assign(List.of(partition));
            open.seek(partition, offset);
            fetched.clear();
        }
        asked = offset;
        for (long start = System.nanoTime(); System.nanoTime() - start < timeout.toNanos(); ) {
            fetched.removeIf(record -> record.offset() < offset);
            if (!fetched.isEmpty() || open.position(partition) > offset) {
                return Optional.ofNullable(fetched.peek()).filter(record -> record.offset() == offset);
            }
            open.poll(POLL).forEach(fetched::add);
        }
        throw failure("no answer within " + timeout.toSeconds() + " seconds");
    }

    private PipelineException failure(String reason) {
        return new PipelineException("cannot read " + pipeline.topic().name() + " from "
                + settings.get(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG) + ": " + reason);
    }

    @Override
    public synchronized void close() {
        if (consumer != null) {
            consumer.close();
        }
    }
}
