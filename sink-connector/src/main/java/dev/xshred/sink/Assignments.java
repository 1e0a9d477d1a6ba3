package dev.xshred.sink;

import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.TopicRecord;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.load.WriteQueue;
import dev.xshred.engine.change.Change;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;

/** The partitions that a task has been given. */
final class Assignments {
    /**
     * After this long without records, check for a re-created topic. None can be re-created and filled past its old
     * offsets faster.
     */
    private static final Duration SILENCE = Duration.ofSeconds(1);

    private final SinkTaskContext context;
    private final WriteQueue queue;
    private final InstantSource clock;
    private final Map<TopicPartition, Assignment> all = new HashMap<>();
    private Instant lastRecordAt;

    Assignments(SinkTaskContext context, WriteQueue queue, InstantSource clock) {
        this.context = context;
        this.queue = queue;
        this.clock = clock;
        this.lastRecordAt = clock.instant();
    }

    /** The partitions stay paused until the database has answered and the task has room for what they may bring. */
    void open(Collection<TopicPartition> assigned, Duration wait) throws InterruptedException {
        close(assigned);
        Map<Partition, CompletableFuture<Claim>> requests =
                queue.claim(assigned.stream().map(Assignment::of).toList());
        assigned.forEach(partition -> all.put(
                partition,
                new Assignment(
                        partition, Objects.requireNonNull(requests.get(Assignment.of(partition))), context, queue)));
        queue.await(() -> requests.values().stream().allMatch(CompletableFuture::isDone), wait);
        assigned.forEach(partition -> Objects.requireNonNull(all.get(partition)).steer(false, clock.instant()));
    }

    /** Connect never announces the partitions of a rebalance that a pause has interrupted, and delivers their records all the same. */
    void openUnannounced(Duration wait) throws InterruptedException {
        List<TopicPartition> unannounced = context.assignment().stream()
                .filter(partition -> !all.containsKey(partition))
                .toList();
        if (!unannounced.isEmpty()) {
            open(unannounced, wait);
        }
    }

    void close(Collection<TopicPartition> revoked) {
        revoked.stream().map(all::remove).filter(Objects::nonNull).forEach(Assignment::release);
    }

    /** Null if the record is not to be written: it is stored already, or it will be read again. */
    @Nullable
    Incoming admit(SinkRecord record, Change change) {
        Assignment assignment = of(record);
        long timestamp = Objects.requireNonNullElse(record.timestamp(), -1L);
        TopicRecord admitted =
                assignment == null ? null : assignment.admit(record.originalKafkaOffset(), timestamp, change);
        return admitted == null ? null : new Incoming.FromTopic(change, admitted);
    }

    /** Call this, in order, for each record that the task had no memory or time for. */
    void fetchAgainFrom(SinkRecord record) {
        Assignment assignment = of(record);
        if (assignment != null) {
            assignment.fetchAgainFrom(record.originalKafkaOffset());
        }
    }

    private @Nullable Assignment of(SinkRecord record) {
        return all.get(new TopicPartition(record.originalTopic(), record.originalKafkaPartition()));
    }

    /** Only an empty poll counts as silence, since the time before a full one may have been spent shredding. */
    void notePoll(boolean empty) {
        if (!empty) {
            lastRecordAt = clock.instant();
        } else if (clock.instant().isAfter(lastRecordAt.plus(SILENCE))) {
            all.values().forEach(Assignment::noteSilence);
        }
    }

    /** Call this after a poll's records have been admitted, since a seek applies only to the next poll. */
    void steer(boolean mayRead) {
        Instant now = clock.instant();
        all.values().forEach(assignment -> assignment.steer(mayRead, now));
    }

    /** With metadata, Connect commits idle partitions too, and so lists them all when offsets are reset. */
    Map<TopicPartition, OffsetAndMetadata> stored(Map<TopicPartition, OffsetAndMetadata> consumed) {
        Map<TopicPartition, OffsetAndMetadata> stored = new HashMap<>();
        // Connect ignores an offset past what it has consumed.
        consumed.forEach((partition, position) -> Optional.ofNullable(all.get(partition))
                .flatMap(Assignment::held)
                .map(claim -> Math.min(claim.progress().nextOffset(), position.offset()))
                .ifPresent(next -> stored.put(partition, new OffsetAndMetadata(next, "xshred"))));
        return stored;
    }
}
