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
 * Follows one claimed partition. Connect does not tell a task that its topic was re-created, so at the start and after
 * a silence the last known record is read again, to see whether it is still there.
 */
final class Cursor {
    private static final Logger LOG = LoggerFactory.getLogger(Cursor.class);

    /** How long a claim waits for the last stored record, which a filter or retention may keep from ever coming. */
    private static final Duration CHECK_PATIENCE = Duration.ofSeconds(10);

    private final Claim claim;
    private long resumeAt;
    private int generation;
    private OptionalLong seek;

    /** The record that must be found again before another is admitted. */
    private @Nullable LastRecord unchecked;

    /** Whether the consumer stands past that record, and goes back to it only once there is something new. */
    private boolean deferred;

    /** Null once the first check has ended or been deferred. */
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

    /** Whether the consumer has gone back by itself, perhaps into a new topic. Only a new claim can find out. */
    boolean isLost() {
        return lost;
    }

    /** Where the consumer must go before more records can be admitted. Call it after each poll. */
    OptionalLong takeSeek(Instant now) {
        if (newest != null) {
            // This lets go of the document.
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

    /** The consumer may not have been fetching, and would then go on at its old offset in a new topic. */
    void noteSilence() {
        if (unchecked == null && newest != null) {
            unchecked = newest.get();
            resumeAt = unchecked.offset() + 1;
            deferred = true;
        }
    }

    /** For a record that has arrived and was not looked at. A seek that is already due covers it. */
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

    /** Judges the first record to arrive during a check, and asks for a seek if it is not the place to go on from. */
    private boolean mayGoOn(LastRecord last, LastRecord found) {
        boolean mustGoBack = deferred && found.offset() > last.offset();
        deferred = false;
        if (mustGoBack) {
            seek = OptionalLong.of(last.offset());
            return false;
        }
        unchecked = null;
        if (found.offset() <= last.offset() && !found.equals(last)) {
            LOG.warn("{} is not the partition that was read before; reading it from its start", claim.partition());
            generation++;
            newest = null;
            seek = OptionalLong.of(0);
        } else if (wasMoved(last)) {
            seek = OptionalLong.of(resumeAt);
        }
        return seek.isEmpty();
    }

    /** The last record is gone. If this cursor has read it and its successor is there, it has only expired. */
    private @Nullable Long gap(LastRecord last, long offset) {
        if (newest != null && offset == last.offset() + 1) {
            return null;
        }
        LOG.warn("{} goes on at offset {}, not {}; booking a possible gap", claim.partition(), offset, last.offset());
        return last.offset();
    }

    private boolean wasMoved(LastRecord last) {
        return resumeAt != last.offset() + 1;
    }
}
