package dev.xshred.sink;

import dev.xshred.database.ContentHash;
import dev.xshred.database.fit.TopicRecord;
import dev.xshred.database.ledger.Claim;
import dev.xshred.database.ledger.PartitionProgress;
import dev.xshred.database.ledger.PartitionProgress.LastRecord;
import dev.xshred.engine.change.Change;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tracks the position in one partition that the task owns. Connect does not tell a task that its topic was re-created,
 * so at the start and after a silence the last known record is read again, to see whether it is still there.
 */
final class Cursor {
    private static final Logger LOG = LoggerFactory.getLogger(Cursor.class);

    /** How long to wait for the last stored record, which a filter or retention may have removed. */
    private static final Duration CHECK_PATIENCE = Duration.ofSeconds(10);

    private final Claim claim;
    private long resumeAt;
    private int generation;
    private OptionalLong seek;

    /** The record that must be found again before another is admitted. */
    private @Nullable LastRecord unchecked;

    /** Whether the consumer is past that record, and will seek back to it only when a new record arrives. */
    private boolean deferred;

    /** The deadline of the first check. Null once that has ended or been deferred. */
    private @Nullable Instant patienceEnds;

    /** The record that was last admitted or found again. Only the last of a poll is hashed. */
    private @Nullable Supplier<LastRecord> newest;

    /** Offsets only rise between seeks. */
    private long lowest;

    private boolean lost;

    Cursor(Claim claim, Instant now) {
        PartitionProgress stored = claim.progress();
        this.claim = claim;
        this.resumeAt = stored.nextOffset();
        this.generation = stored.generation();
        this.unchecked = stored.last();
        this.seek = OptionalLong.of(unchecked == null ? resumeAt : unchecked.offset());
        this.patienceEnds = now.plus(CHECK_PATIENCE);
    }

    /**
     * Whether the consumer moved backwards without a seek, perhaps in a re-created topic. The partition must then be
     * acquired and checked again.
     */
    boolean isLost() {
        return lost;
    }

    /** Where the consumer must go before more records can be admitted. Call it after each poll. */
    OptionalLong takeSeek(Instant now) {
        if (newest != null) {
            // Hash it now, so that the document can be garbage-collected.
            LastRecord hashed = newest.get();
            newest = () -> hashed;
        }
        if (unchecked != null && patienceEnds != null && now.isAfter(patienceEnds)) {
            stopWaitingFor(unchecked);
        }
        OptionalLong wanted = seek;
        if (wanted.isPresent()) {
            seek = OptionalLong.empty();
            lowest = 0;
        }
        return wanted;
    }

    private void stopWaitingFor(LastRecord last) {
        patienceEnds = null;
        seek = OptionalLong.of(resumeAt);
        if (wasMoved(last)) {
            // It may be a new topic that is still empty, whose offsets must not be compared with the old ones.
            unchecked = null;
            generation++;
        } else {
            // In a new topic that ends just before the record, this seek is out of range and leads to its start.
            deferred = true;
        }
    }

    /**
     * Schedules a check after an idle period, in which the topic may have been re-created without the consumer
     * noticing.
     */
    void noteSilence() {
        if (unchecked == null && newest != null) {
            unchecked = newest.get();
            resumeAt = unchecked.offset() + 1;
            deferred = true;
        }
    }

    /** Seeks back to a record that was fetched but not processed, unless a seek is already pending. */
    void fetchAgainFrom(long offset) {
        lost |= seek.isEmpty() && offset < lowest;
        if (seek.isEmpty()) {
            seek = OptionalLong.of(offset);
            patienceEnds = null;
        }
    }

    /** Null if the record is not to be written. */
    @Nullable
    TopicRecord admit(long offset, long timestamp, Change change) {
        lost |= seek.isEmpty() && offset < lowest;
        if (seek.isPresent() || lost) {
            return null;
        }
        lowest = offset + 1;
        patienceEnds = null;
        Supplier<LastRecord> record = () -> new LastRecord(offset, ContentHash.ofRecord(timestamp, change));
        LastRecord last = unchecked;
        if (last != null && !mayGoOn(last, record.get())) {
            return null;
        }
        TopicRecord admitted = last != null && offset == last.offset()
                ? null
                : new TopicRecord(
                        claim.partition(),
                        claim.epoch(),
                        generation,
                        offset,
                        timestamp,
                        last == null ? null : gap(last, offset));
        newest = record;
        return admitted;
    }

    /**
     * Compares the first record of a check with the last known one. Returns false, and requests a seek, if reading must
     * resume elsewhere.
     */
    private boolean mayGoOn(LastRecord last, LastRecord found) {
        boolean mustGoBack = deferred && found.offset() > last.offset();
        deferred = false;
        if (mustGoBack) {
            seek = OptionalLong.of(last.offset());
            return false;
        }
        unchecked = null;
        if (found.offset() <= last.offset() && !found.equals(last)) {
            LOG.warn("{} seems to have been re-created; reading it from its start", claim.partition());
            generation++;
            newest = null;
            seek = OptionalLong.of(0);
        } else if (wasMoved(last)) {
            seek = OptionalLong.of(resumeAt);
        }
        return seek.isEmpty();
    }

    /**
     * Called when the last known record is gone. That is not a gap if this cursor read it and the next offset is still
     * there.
     */
    private @Nullable Long gap(LastRecord last, long offset) {
        if (newest != null && offset == last.offset() + 1) {
            return null;
        }
        LOG.warn(
                "{} resumes at offset {}, not {}; recording a possible gap in the ledger",
                claim.partition(),
                offset,
                last.offset());
        return last.offset();
    }

    private boolean wasMoved(LastRecord last) {
        return resumeAt != last.offset() + 1;
    }
}
