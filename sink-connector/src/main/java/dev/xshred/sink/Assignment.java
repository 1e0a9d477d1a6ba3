package dev.xshred.sink;

import dev.xshred.database.fit.TopicRecord;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.load.WriteQueue;
import dev.xshred.engine.change.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The state of one assigned partition, used only on the task's thread. It acquires the partition in the target,
 * acquires it again if ownership ends, and seeks and pauses the consumer to match.
 */
final class Assignment {
    private static final Logger LOG = LoggerFactory.getLogger(Assignment.class);

    /**
     * A fenced task normally loses the partition in a rebalance soon after. If it is still assigned after this time, it
     * was fenced by a former owner that resumed late, and acquires the partition again.
     */
    private static final Duration FENCE_GRACE = Duration.ofSeconds(15);

    private sealed interface Phase {}

    private record Claiming(CompletableFuture<Claim> request) implements Phase {}

    private record Reading(Claim claim, Cursor cursor) implements Phase {}

    private record Fenced(Instant since) implements Phase {}

    private final TopicPartition partition;
    private final SinkTaskContext context;
    private final WriteQueue queue;
    private Phase phase;

    /** Null until it has been set, since Connect remembers a pause from an earlier assignment. */
    private @Nullable Boolean paused;

    Assignment(TopicPartition partition, CompletableFuture<Claim> request, SinkTaskContext context, WriteQueue queue) {
        this.partition = partition;
        this.phase = new Claiming(request);
        this.context = context;
        this.queue = queue;
    }

    static Partition of(TopicPartition partition) {
        return new Partition(partition.topic(), partition.partition());
    }

    /** Null if the record is not to be written: it is stored already, or it will be read again. */
    @Nullable
    TopicRecord admit(long offset, long timestamp, Change change) {
        return phase instanceof Reading reading && held().isPresent()
                ? reading.cursor().admit(offset, timestamp, change)
                : null;
    }

    void fetchAgainFrom(long offset) {
        if (phase instanceof Reading reading) {
            reading.cursor().fetchAgainFrom(offset);
        }
    }

    void noteSilence() {
        if (phase instanceof Reading reading) {
            reading.cursor().noteSilence();
        }
    }

    /** @param mayRead whether the task has room for more records */
    void steer(boolean mayRead, Instant now) {
        phase = next(now);
        if (phase instanceof Reading reading) {
            reading.cursor().takeSeek(now).ifPresent(offset -> context.offset(partition, offset));
        }
        boolean pause = !mayRead || !(phase instanceof Reading);
        if (paused == null || paused != pause) {
            paused = pause;
            if (pause) {
                context.pause(partition);
            } else {
                context.resume(partition);
            }
        }
    }

    private Phase next(Instant now) {
        if (phase instanceof Fenced fenced) {
            return now.isAfter(fenced.since().plus(FENCE_GRACE)) ? claimAgain() : phase;
        }
        if (phase instanceof Claiming claiming) {
            return claiming.request().isDone()
                    ? new Reading(
                            claiming.request().join(),
                            new Cursor(claiming.request().join(), now))
                    : phase;
        }
        Reading reading = (Reading) phase;
        return switch (queue.claims().current(reading.claim()).state()) {
            case HELD -> reading.cursor().isLost() ? claimAgain() : phase;
            case RELEASED -> claimAgain();
            case DISPLACED -> {
                LOG.warn("The target's offset of {} has changed; resuming from there", partition);
                yield claimAgain();
            }
            case FENCED -> {
                LOG.warn("Another writer has acquired {}; this task stops writing it", partition);
                yield new Fenced(now);
            }
        };
    }

    private Phase claimAgain() {
        release();
        return new Claiming(
                Objects.requireNonNull(queue.claim(List.of(of(partition))).get(of(partition))));
    }

    /** The claim with its committed progress, or empty if this task does not own the partition. */
    Optional<Claim> held() {
        return phase instanceof Reading reading
                ? Optional.of(queue.claims().current(reading.claim())).filter(Claim::isHeld)
                : Optional.empty();
    }

    void release() {
        if (phase instanceof Reading reading) {
            queue.claims().release(reading.claim());
        } else if (phase instanceof Claiming claiming && !claiming.request().cancel(false)) {
            queue.claims().release(claiming.request().join());
        }
    }
}
