package dev.xshred.database.ledger;

import dev.xshred.engine.change.SourceVersion;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Where and when a version of a source row was read: all that can tell which of two versions is older. */
public record LedgerPosition(
        Instant readAt, @Nullable Place place, @Nullable SourceVersion version) {

    /**
     * A place in a topic, or in one run over files.
     *
     * @param generation how often the topic had been re-created, which starts its offsets again
     */
    public record Place(String topic, int partition, int generation, long offset) {
        /** No topic can have a colon in its name. */
        private static final String RUN = "run:";

        public static Place inRun(String run) {
            return new Place(RUN + run, 0, 0, 0);
        }

        public boolean isRun() {
            return topic.startsWith(RUN);
        }

        boolean sharesLogWith(Place other) {
            return partition == other.partition && generation == other.generation && topic.equals(other.topic);
        }
    }

    public LedgerPosition {
        // What the ledger keeps, so that a replayed record is not taken for a newer one.
        readAt = readAt.truncatedTo(ChronoUnit.MICROS);
    }

    public boolean isOlderThan(LedgerPosition other) {
        if (place != null && other.place != null && place.sharesLogWith(other.place)) {
            return isEchoBeside(other) || (place.offset() < other.place.offset() && !other.isEchoBeside(this));
        }
        if (!hasSchemeOf(other)) {
            return readAt.isBefore(other.readAt);
        }
        // Where version and time disagree, the source has gone back in between.
        return (hasSourcesTime() && other.hasSourcesTime())
                ? isEchoBeside(other) || (other.hasLowerVersionThan(this) && !other.isEchoBeside(this))
                : hasLowerVersionThan(other);
    }

    /** A poll finds a row as it is then, but a log can be read at any later time. */
    private boolean hasSourcesTime() {
        return version != null
                && (version.scheme().startsWith(SourceVersion.COLUMN)
                        || version.commitTime().isPresent());
    }

    /**
     * A source that restarts, or wakes after it was replaced, sends old versions at new offsets. A source that was
     * restored from a backup also counts lower, but at a later time.
     */
    private boolean isEchoBeside(LedgerPosition other) {
        return hasLowerVersionThan(other) && !sourceTime().isAfter(other.sourceTime());
    }

    private boolean hasSchemeOf(LedgerPosition other) {
        return version != null && other.version != null && version.scheme().equals(other.version.scheme());
    }

    private boolean hasLowerVersionThan(LedgerPosition other) {
        return version != null
                && other.version != null
                && hasSchemeOf(other)
                && version.position().compareTo(other.version.position()) < 0;
    }

    /** A log can be read again later, but the time of a commit in it stays. */
    private Instant sourceTime() {
        return version == null ? readAt : version.commitTime().orElse(readAt);
    }
}
