package dev.xshred.sink;

import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.load.Incoming;
import dev.xshred.database.load.Origin;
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
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The partitions that a task has been given: claims them in the target, and seeks and pauses the consumer to match. */
final class Partitions {
    private static final Logger LOG = LoggerFactory.getLogger(Partitions.class);

    /**
     * A fenced task is about to learn that it has lost the partition. If it has not after this time, it is the owner
     * after all, and was fenced by a predecessor that woke up late.
     */
    private static final Duration FENCE_GRACE = Duration.ofSeconds(15);

    /** No topic is deleted, made again and filled past its old offsets in less. */
    private static final Duration SILENCE = Duration.ofSeconds(1);

    /** One assigned partition. It is being claimed while it has no cursor. */
    private static final class Slot {
        CompletableFuture<List<Claim>> request;

        @Nullable
        Cursor cursor;

        @Nullable
        Instant fencedAt;

        /** Null until it has been set, since Connect remembers a pause from an earlier assignment. */
        @Nullable
        Boolean paused;

        Slot(CompletableFuture<List<Claim>> request) {
            this.request = request;
        }
    }

    private final SinkTaskContext context;
    private final WriteQueue queue;
    private final Map<TopicPartition, Slot> slots = new HashMap<>();
    private final InstantSource clock;
    private Instant lastRecordAt;

    Partitions(SinkTaskContext context, WriteQueue queue, InstantSource clock) {
        this.clock = clock;
        this.lastRecordAt = clock.instant();
        this.context = context;
        this.queue = queue;
    }

    static Partition of(TopicPartition partition) {
        return new Partition(partition.topic(), partition.partition());
    }

    /** If the database does not answer in time, the partitions stay paused until it does. */
    void open(Collection<TopicPartition> assigned, Duration wait) throws InterruptedException {
        close(assigned);
        CompletableFuture<List<Claim>> request =
                queue.claim(assigned.stream().map(Partitions::of).toList());
        assigned.forEach(partition -> slots.put(partition, new Slot(request)));
        queue.await(request::isDone, wait);
        assigned.forEach(partition -> steer(partition, Objects.requireNonNull(slots.get(partition)), true));
    }

    void close(Collection<TopicPartition> revoked) {
        for (TopicPartition partition : revoked) {
            Slot slot = slots.remove(partition);
            if (slot != null && slot.cursor != null) {
                slot.cursor.claim().release();
            }
        }
    }

    /** Null if the record is not to be written: it is stored already, or it will be read again. */
    @Nullable
    Incoming admit(SinkRecord record, Change change) {
        Slot slot = slots.get(new TopicPartition(record.originalTopic(), record.originalKafkaPartition()));
        long timestamp = Objects.requireNonNullElse(record.timestamp(), -1L);
        Origin origin = slot == null || slot.cursor == null
                ? null
                : slot.cursor.admit(record.originalKafkaOffset(), timestamp, change);
        return origin == null ? null : Incoming.fromTopic(change, origin);
    }

    /** Only an empty poll counts as silence: the time before any other may have gone into shredding it. */
    void notePoll(boolean empty) {
        if (!empty) {
            lastRecordAt = clock.instant();
        } else if (clock.instant().isAfter(lastRecordAt.plus(SILENCE))) {
            for (Slot slot : slots.values()) {
                if (slot.cursor != null) {
                    slot.cursor.noteSilence();
                }
            }
        }
    }

    /** Call this after a poll's records have been admitted, since a seek applies only to the next poll. */
    void steer(boolean queueHasRoom) {
        slots.forEach((partition, slot) -> steer(partition, slot, queueHasRoom));
    }

    private void steer(TopicPartition partition, Slot slot, boolean queueHasRoom) {
        if (slot.cursor != null && mustClaimAgain(partition, slot, slot.cursor.claim())) {
            slot.cursor = null;
            slot.fencedAt = null;
            slot.request = queue.claim(List.of(of(partition)));
        }
        if (slot.cursor == null && slot.request.isDone()) {
            slot.cursor = slot.request.join().stream()
                    .filter(claim -> claim.partition().equals(of(partition)))
                    .map(claim -> new Cursor(claim, clock.instant()))
                    .findFirst()
                    .orElseThrow();
        }
        Cursor cursor = slot.cursor;
        if (cursor != null) {
            cursor.takeSeek(clock.instant()).ifPresent(offset -> context.offset(partition, offset));
        }
        boolean pause = !queueHasRoom || cursor == null || !cursor.claim().isHeld();
        if (slot.paused == null || slot.paused != pause) {
            slot.paused = pause;
            if (pause) {
                context.pause(partition);
            } else {
                context.resume(partition);
            }
        }
    }

    private boolean mustClaimAgain(TopicPartition partition, Slot slot, Claim claim) {
        Claim.State state = claim.state();
        if (state == Claim.State.FENCED && slot.fencedAt == null) {
            LOG.warn("Another writer has claimed {}; this task writes no more of it", partition);
            slot.fencedAt = clock.instant();
        } else if (state == Claim.State.DISPLACED) {
            LOG.warn("The target's offset of {} has changed; going on from there", partition);
        }
        return slot.fencedAt == null
                ? state != Claim.State.HELD
                : clock.instant().isAfter(slot.fencedAt.plus(FENCE_GRACE));
    }

    /** With metadata, Connect commits idle partitions too, and so lists them all when offsets are reset. */
    Map<TopicPartition, OffsetAndMetadata> stored(Map<TopicPartition, OffsetAndMetadata> consumed) {
        Map<TopicPartition, OffsetAndMetadata> stored = new HashMap<>();
        consumed.forEach((partition, position) -> {
            Slot slot = slots.get(partition);
            if (slot != null && slot.cursor != null && slot.cursor.claim().isHeld()) {
                // Connect ignores an offset past what it has consumed.
                long next = Math.min(slot.cursor.claim().progress().nextOffset(), position.offset());
                stored.put(partition, new OffsetAndMetadata(next, "xshred"));
            }
        });
        return stored;
    }
}
