package dev.xshred.sink;

import static org.awaitility.Awaitility.await;

import dev.xshred.transform.ShredXml;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.sink.ErrantRecordReporter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;

/** Calls a task as Connect's worker does, over one partition held in memory. Real workers run in the e2e module. */
final class Driver implements SinkTaskContext, AutoCloseable {
    static final TopicPartition PARTITION = new TopicPartition("orders", 0);
    private static final int POLL_RECORDS = 3;

    /** A partition's log. */
    static final class Log {
        private static final AtomicLong CLOCK = new AtomicLong(1_700_000_000_000L);
        final TreeMap<Long, SinkRecord> records = new TreeMap<>();
        TopicPartition partition = PARTITION;
        long end;

        Log add(String key, String xml) {
            records.put(
                    end,
                    new SinkRecord(
                            partition.topic(),
                            0,
                            Schema.STRING_SCHEMA,
                            key,
                            Schema.OPTIONAL_STRING_SCHEMA,
                            xml,
                            end,
                            CLOCK.incrementAndGet(),
                            TimestampType.CREATE_TIME));
            end++;
            return this;
        }
    }

    private Instant now = Instant.EPOCH;

    final XmlSinkTask task = new XmlSinkTask(() -> now);
    final List<String> deadLetters = new ArrayList<>();
    final List<Long> seeks = new ArrayList<>();
    Log log;
    boolean paused;
    boolean revoked;

    private final ShredXml<SinkRecord> transform = new ShredXml<>();
    private final boolean transforms;
    private long position;

    Driver(Map<String, String> settings, Log log) {
        this.log = log;
        this.transforms = !"".equals(settings.get("transforms"));
        Map<String, String> shredding = new HashMap<>(Map.of("contract", settings.get("contract")));
        shredding.compute("field", (name, none) -> settings.get("transforms.shred.field"));
        transform.configure(shredding);
        task.initialize(this);
        task.start(settings);
        task.open(List.of(log.partition));
    }

    SinkRecord shredded(SinkRecord record) {
        return transform.apply(record);
    }

    void poll() {
        if (position > log.end) {
            position = 0;
        }
        List<SinkRecord> records = paused
                ? List.of()
                : log.records.tailMap(position).values().stream()
                        .limit(POLL_RECORDS)
                        .map(record -> transforms ? transform.apply(record) : record)
                        .toList();
        records.forEach(record -> position = record.kafkaOffset() + 1);
        task.put(records);
    }

    /** Lets time pass in which no record arrives, as when the connector is paused. */
    void idle(Duration time) {
        now = now.plus(time);
        task.put(List.of());
    }

    /** Polls until the task has claimed its partition. */
    void awaitClaim() {
        await().pollInSameThread().pollInterval(Duration.ofMillis(5)).until(() -> {
            idle(Duration.ZERO);
            return !paused;
        });
    }

    /** Polls until the task confirms the whole log. */
    void catchUp() {
        await().pollInSameThread().pollInterval(Duration.ofMillis(5)).until(() -> {
            poll();
            return committed() == log.end;
        });
    }

    /** -1 if the task confirms nothing. */
    long committed() {
        OffsetAndMetadata offset = task.preCommit(Map.of(log.partition, new OffsetAndMetadata(position)))
                .get(log.partition);
        return offset == null ? -1 : offset.offset();
    }

    @Override
    public void offset(TopicPartition partition, long offset) {
        position = offset;
        seeks.add(offset);
    }

    @Override
    public void offset(Map<TopicPartition, Long> offsets) {
        offsets.forEach(this::offset);
    }

    @Override
    public void pause(TopicPartition... partitions) {
        paused = true;
    }

    @Override
    public void resume(TopicPartition... partitions) {
        paused = false;
    }

    @Override
    public ErrantRecordReporter errantRecordReporter() {
        return (record, error) -> {
            deadLetters.add(record.key() + ": " + error.getMessage());
            return CompletableFuture.completedFuture(null);
        };
    }

    @Override
    public Map<String, String> configs() {
        return Map.of();
    }

    @Override
    public Set<TopicPartition> assignment() {
        return revoked ? Set.of() : Set.of(log.partition);
    }

    @Override
    public void timeout(long millis) {}

    @Override
    public void requestCommit() {}

    @Override
    public void close() {
        task.close(List.of(log.partition));
        task.stop();
    }
}
