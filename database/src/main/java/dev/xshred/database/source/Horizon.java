package dev.xshred.database.source;

import dev.xshred.database.dialect.Mode;
import dev.xshred.database.dialect.OpenTransaction;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.SourceDialect;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the version up to which no row can still appear.
 *
 * <p>A version is issued before its row commits, so 11 may be visible while 10 is not. A run therefore notes a goal
 * (the highest version, or the time), and then lists the open transactions. Only they can hold a version at or below
 * the goal, so it is safe once they have ended.
 */
final class Horizon {
    /**
     * @param ceiling every row up to it is committed or never will be. Null if no version is known to be safe
     * @param waitingFor what keeps the ceiling from the run's goal; null once it is there
     */
    record Clearance(@Nullable String ceiling, @Nullable String waitingFor) {}

    private final SourceConnection session;
    private final SourceColumn version;
    private final SourceSpec.Versioning versioning;

    private @Nullable String goal;
    private List<OpenTransaction> awaited = List.of();

    Horizon(SourceConnection session, SourceColumn version, SourceSpec.Versioning versioning) {
        this.session = session;
        this.version = version;
        this.versioning = versioning;
    }

    /** Forgets the run's goal, which a source that has gone back may never reach. */
    void reset() {
        goal = null;
    }

    /** @param highest in incrementing mode, the highest version, read before this call */
    Clearance advance(Position position, @Nullable String highest) throws SQLException {
        if (versioning.mode() == Mode.ROWVERSION) {
            return belowActiveRowVersions();
        }
        // Up to here there is nothing left to read, and so nothing to wait for.
        String read = position.complete() ? position.version() : null;
        String aim = goal;
        if (aim == null) {
            aim = versioning.mode() == Mode.TIMESTAMP ? before(session.dialect().now(session.connection())) : highest;
            if (aim == null || (read != null && Versions.ORDER.compare(aim, read) <= 0)) {
                return new Clearance(aim, null);
            }
        }
        List<OpenTransaction> open = session.dialect().openTransactions(session.connection());
        awaited = goal == null ? open : stillAwaited(open);
        String ceiling = ceilingBelowAwaited(aim);
        if (aim.equals(ceiling)) {
            goal = null;
            return new Clearance(aim, null);
        }
        goal = aim;
        return new Clearance(ceiling, awaited.get(0).description());
    }

    // Any prepared transaction may be one that was still running at the last look, under a new id.
    private List<OpenTransaction> stillAwaited(List<OpenTransaction> open) {
        boolean anyWasRunning = awaited.stream().anyMatch(transaction -> !transaction.prepared());
        Set<String> ids = awaited.stream().map(OpenTransaction::id).collect(Collectors.toSet());
        return open.stream()
                .filter(transaction -> ids.contains(transaction.id()) || (anyWasRunning && transaction.prepared()))
                .toList();
    }

    // A transaction writes no time before its own start, so rows older than the oldest need not wait.
    private @Nullable String ceilingBelowAwaited(String aim) {
        String ceiling = aim;
        for (OpenTransaction transaction : awaited) {
            if (versioning.mode() != Mode.TIMESTAMP || transaction.start() == null) {
                return null;
            }
            String bound = before(transaction.start());
            ceiling = Versions.ORDER.compare(bound, ceiling) < 0 ? bound : ceiling;
        }
        return ceiling;
    }

    /** A value of the column that is below all that can be written from {@code instant} on, rounding included. */
    private String before(Instant instant) {
        Duration tick = session.dialect().tick(version);
        Instant safe = instant.minus(versioning.delay());
        return version.kind() == SourceColumn.Kind.TIMESTAMPTZ
                ? version.spell(safe.minus(tick).atOffset(ZoneOffset.UTC))
                : version.spell(leastLocalTime(safe, Objects.requireNonNull(versioning.zone()))
                        .minus(tick));
    }

    /**
     * The earliest local time that the zone shows from {@code instant} on. Just before the clocks go back, that is the
     * time after the change.
     */
    static LocalDateTime leastLocalTime(Instant instant, ZoneId zone) {
        LocalDateTime now = LocalDateTime.ofInstant(instant, zone);
        ZoneOffsetTransition next = zone.getRules().nextTransition(instant);
        return next != null && next.getDateTimeAfter().isBefore(now) ? next.getDateTimeAfter() : now;
    }

    private Clearance belowActiveRowVersions() throws SQLException {
        SourceDialect.RowVersions versions = session.dialect().rowVersions(session.connection());
        String ceiling = SourceColumn.spellRowVersion(BigInteger.valueOf(versions.leastActive() - 1));
        String lastIssued = SourceColumn.spellRowVersion(BigInteger.valueOf(versions.lastIssued()));
        String aim = goal == null ? lastIssued : goal;
        boolean reached = Versions.ORDER.compare(ceiling, aim) >= 0;
        goal = reached ? null : aim;
        return new Clearance(
                ceiling,
                reached ? null : "the transaction that holds the rowversion after " + ceiling + " (DBCC OPENTRAN)");
    }
}
