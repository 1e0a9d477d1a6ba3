package dev.xshred.database.ledger;

import dev.xshred.engine.change.SourceVersion;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where and when a version of a source row was read. Positions have a total order: by {@code orderedAt}, then by the
 * source's counter, then by place.
 *
 * <p>Time is all that every route has, but clocks are wrong where a log or a counter is not. So a position is first
 * {@linkplain #placedAgainst placed against} the one in the ledger, as a hybrid logical clock does it.
 *
 * @param orderedAt the time that orders it
 */
public record LedgerPosition(
        Instant readAt,
        Instant orderedAt,
        @Nullable Place place,
        @Nullable SourceVersion version) implements Comparable<LedgerPosition> {
    /** A commit is dated before it is flushed, so whoever reads the row just after that time may not see it yet. */
    static final Duration COMMIT_TAKES = Duration.ofSeconds(1);

    private static final Instant FIRST = Instant.parse("1900-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-01-01T00:00:00Z");
    private static final Duration TICK = ChronoUnit.MICROS.getDuration();

    private static final Comparator<LedgerPosition> ORDER = Comparator.comparing(LedgerPosition::orderedAt)
            .thenComparing(
                    LedgerPosition::version,
                    Comparator.nullsFirst(
                            Comparator.comparing(SourceVersion::counter).thenComparing(SourceVersion::scheme)))
            .thenComparing(
                    LedgerPosition::place,
                    Comparator.nullsFirst(Comparator.comparingInt(Place::generation)
                            .thenComparing(Place::topic)
                            .thenComparingInt(Place::partition)
                            .thenComparingLong(Place::offset)));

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

        private boolean sharesLogWith(Place other) {
            return partition == other.partition
                    && generation == other.generation
                    && topic.equals(other.topic)
                    && !isRun();
        }
    }

    public LedgerPosition {
        // Truncated to the ledger's precision, so that a replayed record is not taken for a newer one.
        readAt = readAt.truncatedTo(ChronoUnit.MICROS);
        orderedAt = orderedAt.truncatedTo(ChronoUnit.MICROS);
    }

    /** A producer may give a record any time at all, and a database takes only some. */
    private static Instant within(Instant time) {
        return time.isBefore(FIRST) ? FIRST : time.isAfter(LAST) ? LAST : time;
    }

    /** A log can be read at any later time, so its changes go by their commit. All else goes by its reading. */
    public static LedgerPosition of(Instant readAt, @Nullable Place place, @Nullable SourceVersion version) {
        Optional<Instant> commit = version == null || version.isStandIn() ? Optional.empty() : version.commitTime();
        Instant time = commit.map(known -> known.plus(COMMIT_TAKES)).orElse(readAt);
        return new LedgerPosition(within(readAt), within(time), place, version);
    }

    @Override
    public int compareTo(LedgerPosition other) {
        return ORDER.compare(this, other);
    }

    public boolean isOlderThan(LedgerPosition other) {
        return compareTo(other) < 0;
    }

    /** Whether it has a higher offset in the same log. */
    public boolean cameAfter(LedgerPosition other) {
        return offsetsAgainst(other) > 0;
    }

    /** For a record whose offset says nothing about its age. */
    public LedgerPosition withoutPlace() {
        return new LedgerPosition(readAt, orderedAt, null, version);
    }

    /** Whether the two differ at most in the version that they inherited (see {@link #carryingOn}). */
    public boolean isSameReadingAs(LedgerPosition other) {
        return orderedAt.equals(other.orderedAt) && Objects.equals(place, other.place) && readAt.equals(other.readAt);
    }

    /** The earliest time of a position that comes after this one. */
    public Instant nextTime() {
        return orderedAt.plus(TICK);
    }

    /** The earliest time at which the source can have had this version. */
    public Instant earliest() {
        Instant sourceTime = sourceTime();
        return sourceTime.isBefore(readAt) ? sourceTime : readAt;
    }

    public boolean isFromTopic() {
        return place != null && !place.isRun();
    }

    /** This position, with its time corrected where its offset or its version shows that the clocks are wrong. */
    public LedgerPosition placedAgainst(LedgerPosition known) {
        if (isFromTopic() && Objects.equals(place, known.place)) {
            return known;
        }
        int evidence = evidenceAgainst(known);
        LedgerPosition placed = this;
        if (evidence > 0 && compareTo(known) <= 0) {
            placed = new LedgerPosition(readAt, known.nextTime(), place, version);
        } else if (evidence < 0 && compareTo(known) >= 0) {
            placed = new LedgerPosition(readAt, known.orderedAt.minus(TICK), place, version);
        }
        return known.isOlderThan(placed) ? placed.carryingOn(known) : placed;
    }

    /**
     * If this position has no source version, it inherits a stand-in just after the older one's. So a stale repeat is
     * still recognized after a snapshot, a tombstone or a load.
     */
    public LedgerPosition carryingOn(LedgerPosition older) {
        SourceVersion own = counted();
        SourceVersion carried = older.counted();
        boolean saysLess = own == null
                || (own.isStandIn()
                        && (countsBefore(older) || older.sourceTime().isAfter(committedBy())));
        return carried != null && saysLess
                ? new LedgerPosition(readAt, orderedAt, place, carried.justAfter(older.committedBy()))
                : this;
    }

    /** Positive if this one is known to be the newer, negative if the older, and 0 if only the clocks can tell. */
    private int evidenceAgainst(LedgerPosition known) {
        if (countsBefore(known)) {
            return -1;
        }
        // A stand-in says only what its position comes after.
        if (known.countsBefore(this) && !Objects.requireNonNull(known.version).isStandIn()) {
            return 1;
        }
        return offsetsAgainst(known);
    }

    private int offsetsAgainst(LedgerPosition other) {
        return place != null && other.place != null && place.sharesLogWith(other.place)
                ? Long.compare(place.offset(), other.place.offset())
                : 0;
    }

    /**
     * A source that restarts, or wakes after it was replaced, sends lower versions again. One that was restored from a
     * backup counts lower too, but for changes that it made after the other version was committed.
     */
    private boolean countsBefore(LedgerPosition other) {
        SourceVersion mine = counted();
        SourceVersion theirs = other.counted();
        if (mine == null
                || theirs == null
                || !mine.scheme().equals(theirs.scheme())
                || mine.counter().compareTo(theirs.counter()) >= 0) {
            return false;
        }
        // Without times, a restore looks like a stale repeat. Within one log it is safe to assume a restore, since a
        // repeat is followed by the newer versions again.
        boolean oneLog = offsetsAgainst(other) != 0;
        return !(oneLog || (hasSourceTime() && other.hasSourceTime()))
                || !sourceTime().isAfter(other.committedBy());
    }

    private @Nullable SourceVersion counted() {
        return version == null || version.counter().isEmpty() ? null : version;
    }

    /** A poll finds a row as it is at that time. */
    private boolean hasSourceTime() {
        return version != null
                && (version.scheme().startsWith(SourceVersion.COLUMN)
                        || version.time().isPresent());
    }

    private Instant sourceTime() {
        return version == null ? readAt : version.time().orElse(readAt);
    }

    private Instant committedBy() {
        return version == null ? readAt : (version.isStandIn() ? version.time() : version.commitTime()).orElse(readAt);
    }
}
