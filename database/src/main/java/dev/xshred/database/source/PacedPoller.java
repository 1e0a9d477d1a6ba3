package dev.xshred.database.source;

import dev.xshred.database.Backoff;
import dev.xshred.database.Fault;
import dev.xshred.database.SetupException;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Dialect;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Poller} indefinitely: starts runs on schedule, and retries after transient errors. Not thread-safe. */
public final class PacedPoller implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PacedPoller.class);

    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(10);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);
    private static final Duration FIRST_REPORT = Duration.ofSeconds(5);
    private static final Duration LATER_REPORTS = Duration.ofMinutes(1);
    private static final int KEYS_AT_ONCE = 250;

    /**
     * All that is needed to resume.
     *
     * @param runStarted when the latest run began; null if there has been none
     */
    public record Progress(
            Position position, Trail trail, @Nullable Instant runStarted) {}

    /**
     * @param lastRead when the source last answered; null if it never has
     * @param failingSince null unless the latest try failed
     * @param waitingFor the open transaction that has held newer rows up since {@code waitingSince}, if one has
     */
    public record Health(
            @Nullable Instant lastRead,
            @Nullable Instant failingSince,
            @Nullable Instant waitingSince,
            @Nullable String waitingFor,
            long retries) {}

    private final ConnectionSettings settings;
    private final SourceSpec spec;
    private final Timetable timetable;
    private final InstantSource clock;
    private final Progress start;

    private @Nullable Poller poller;
    private @Nullable Instant runStarted;
    private Backoff backoff = new Backoff(Backoff.FOR_EVER);
    private volatile Health health = new Health(null, null, null, null, 0);
    private boolean running;
    private Instant due;
    /** Since when no page could be read. */
    private Instant stalledSince;

    private Instant nextReport;

    public PacedPoller(
            ConnectionSettings settings, SourceSpec spec, Timetable timetable, Progress from, InstantSource clock) {
        this.settings = settings;
        this.spec = spec;
        this.timetable = timetable;
        this.clock = clock;
        Instant now = clock.instant();
        start = from;
        runStarted = from.runStarted();
        running = runStarted != null && !from.position().complete();
        due = running ? now : timetable.next(runStarted, now);
        stalledSince = now;
        nextReport = now.plus(FIRST_REPORT);
    }

    /** When {@link #poll} next has something to do. */
    public Instant due() {
        return due;
    }

    /** Any thread may ask. */
    public Health health() {
        return health;
    }

    public Progress progressAt(Position position) {
        return new Progress(position, poller == null ? start.trail() : poller.trail(), runStarted);
    }

    /**
     * The next rows, if they are due. It does not wait.
     *
     * @throws SetupException for an error that is not transient
     */
    public List<SourceRow> poll() {
        Instant now = clock.instant();
        if (now.isBefore(due)) {
            return List.of();
        }
        if (!running) {
            running = true;
            runStarted = now;
            noteProgress(now);
        }
        try {
            if (poller == null) {
                poller = Poller.open(settings, spec, start.position(), start.trail());
            }
            Page page = poller.poll();
            backoff = new Backoff(Backoff.FOR_EVER);
            plan(page, clock.instant());
            return page.rows();
        } catch (SQLException e) {
            retryLater(e);
            return List.of();
        }
    }

    /**
     * Reads rows again that {@link #poll} has returned, and gives those that are different now. Runs are not affected.
     *
     * @param fingerprints by key
     * @return empty after a fault that may pass
     * @throws SetupException for any other
     */
    public Optional<List<SourceRow>> changedSince(Map<String, String> fingerprints) {
        List<String> keys = List.copyOf(fingerprints.keySet());
        Map<String, SourceRow> changed = new LinkedHashMap<>();
        try {
            for (int from = 0; from < keys.size(); from += KEYS_AT_ONCE) {
                List<String> some = keys.subList(from, Math.min(keys.size(), from + KEYS_AT_ONCE));
                // Where a key has several versions in the source, the last one counts.
                Objects.requireNonNull(poller)
                        .find(
                                some,
                                rows -> rows.forEach(row -> changed.compute(
                                        row.key(),
                                        (key, earlier) ->
                                                row.fingerprint().equals(fingerprints.get(key)) ? null : row)));
            }
            return Optional.of(List.copyOf(changed.values()));
        } catch (SQLException e) {
            if (settings.dialect().classify(e) != Fault.PASSING) {
                throw cannotRead(e);
            }
            LOG.debug(
                    "Cannot read rows of {} again yet: {}",
                    settings,
                    settings.dialect().describe(e));
            return Optional.empty();
        }
    }

    private SetupException cannotRead(SQLException error) {
        return new SetupException(
                "cannot read the source " + settings + ": " + settings.dialect().describe(error));
    }

    private void plan(Page page, Instant now) {
        health = new Health(
                now, null, page.waitingFor() == null ? null : stalledSince, page.waitingFor(), health.retries());
        if (page.waitingFor() == null) {
            noteProgress(now);
            running = !page.endsRun();
            due = running ? now : timetable.next(runStarted, now);
            return;
        }
        due = afterPause(now);
        if (!now.isBefore(nextReport)) {
            nextReport = now.plus(LATER_REPORTS);
            LOG.warn(
                    "Newer rows have waited {} s for {} to end, since it may still commit an older one",
                    Duration.between(stalledSince, now).toSeconds(),
                    page.waitingFor());
        }
    }

    private void noteProgress(Instant now) {
        stalledSince = now;
        nextReport = now.plus(FIRST_REPORT);
    }

    private void retryLater(SQLException error) {
        health = new Health(
                health.lastRead(),
                Objects.requireNonNullElse(health.failingSince(), clock.instant()),
                null,
                null,
                health.retries() + 1);
        Dialect dialect = settings.dialect();
        Duration pause = backoff.after(dialect.classify(error)).orElseThrow(() -> cannotRead(error));
        LOG.warn("Cannot read the source {}, and will try again: {}", settings, dialect.describe(error));
        due = clock.instant().plus(pause);
    }

    // Pause for half of the time waited so far, so that polling slows down without adding much latency.
    private Instant afterPause(Instant now) {
        Duration pause = Duration.between(stalledSince, now).dividedBy(2).plus(SHORTEST_PAUSE);
        return now.plus(pause.compareTo(LONGEST_PAUSE) < 0 ? pause : LONGEST_PAUSE);
    }

    @Override
    public void close() {
        try {
            if (poller != null) {
                poller.close();
            }
        } catch (SQLException e) {
            LOG.warn(
                    "Cannot close the connection to {}: {}",
                    settings,
                    settings.dialect().describe(e));
        }
    }
}
