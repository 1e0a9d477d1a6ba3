package dev.xshred.sink;

import dev.xshred.database.fit.Incoming;
import dev.xshred.database.fit.TopicRecord;
import dev.xshred.database.ledger.Claim;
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
    /** No topic is deleted, made again and filled past its old offsets in less. */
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

    /** If the database does not answer in time, the partitions stay paused until it does. */
    void open(Collection<TopicPartition> assigned, Duration wait) throws InterruptedException {
        close(assigned);
        CompletableFuture<List<Claim>> request =
                queue.claim(assigned.stream().map(Assignment::of).toList());
        assigned.forEach(partition -> all.put(partition, new Assignment(partition, request, context, queue)));
        queue.await(request::isDone, wait);
        assigned.forEach(partition -> Objects.requireNonNull(all.get(partition)).steer(true, clock.instant()));
    }

    void close(Collection<TopicPartition> revoked) {
        revoked.stream().map(all::remove).filter(Objects::nonNull).forEach(Assignment::release);
    }

    /** Null if the record is not to be written: it is stored already, or it will be read again. */
    @Nullable
    Incoming admit(SinkRecord record, Change change) {
        Assignment assignment = all.get(new TopicPartition(record.originalTopic(), record.originalKafkaPartition()));
        long timestamp = Objects.requireNonNullElse(record.timestamp(), -1L);
        TopicRecord admitted =
                assignment == null ? null : assignment.admit(record.originalKafkaOffset(), timestamp, change);
        return admitted == null ? null : new Incoming.FromTopic(change, admitted);
    }

    /** Only an empty poll counts as silence: the time before any other may have gone into shredding it. */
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
