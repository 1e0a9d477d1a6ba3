package dev.xshred.engine.change;

import java.time.Instant;
import java.util.Optional;

/**
 * The source's own ordering of a row's versions: a log position, or a version column.
 *
 * @param scheme what counts the versions, such as {@code postgresql-lsn}. Versions of two schemes cannot be compared
 * @param position the {@link #counter}, and after an {@code @} the source's time in milliseconds, if it gave one
 */
public record SourceVersion(String scheme, String position) {
    /** Starts the scheme of a version column that is polled. */
    public static final String COLUMN = "column:";

    /** Counts by the time of reading, for a row that has no version of its own. */
    public static final String READING = "reading";

    public static final String POSTGRESQL_LOG = "postgresql-lsn";
    public static final String SQL_SERVER_LOG = "sqlserver-lsn";

    /** For a source that gives only a timestamp, which may not be the commit time. */
    public static final String UNCOUNTED = "uncounted";

    private static final int TIME_DIGITS = 15;
    private static final long LAST_TIME = 253_402_300_799_999L;
    private static final String JUST_AFTER = "+";

    /** The same version, with the source's time of it. */
    public SourceVersion at(Instant time) {
        String millis = Long.toString(Math.max(0, Math.min(time.toEpochMilli(), LAST_TIME)));
        return new SourceVersion(scheme, position + "@" + "0".repeat(TIME_DIGITS - millis.length()) + millis);
    }

    /**
     * ASCII of a fixed width within its scheme, so that the newer version sorts later. It is empty for a row of a
     * snapshot, which has no place in the log.
     */
    public String counter() {
        String counter = hasTime() ? position.substring(0, position.length() - TIME_DIGITS - 1) : position;
        // Ledgers and row sets of format 1 have numbers after the commit's LSN, which do not sort in commit order and
        // are dropped here.
        int end = scheme.equals(SQL_SERVER_LOG) ? counter.indexOf('/') : -1;
        return end < 0 ? counter : counter.substring(0, end);
    }

    /** The change was committed no earlier than this. */
    public Optional<Instant> time() {
        return hasTime()
                ? Optional.of(Instant.ofEpochMilli(
                        Long.parseLong(position, position.length() - TIME_DIGITS, position.length(), 10)))
                : Optional.empty();
    }

    /**
     * Empty where the time may not be that of the commit. On SQL Server, Debezium gives the start of the transaction if
     * it reads the change tables directly.
     */
    public Optional<Instant> commitTime() {
        return scheme.equals(SQL_SERVER_LOG) || scheme.equals(UNCOUNTED) ? Optional.empty() : time();
    }

    /**
     * A synthetic version for a change known to come after this one. It sorts after this version and before every later
     * one.
     *
     * @param committedBy a time by which this version had been committed
     */
    public SourceVersion justAfter(Instant committedBy) {
        // Rounded up, since the position holds only milliseconds.
        return isStandIn()
                ? this
                : new SourceVersion(scheme, counter() + JUST_AFTER).at(committedBy.plusNanos(999_999));
    }

    /** Whether {@link #justAfter} made it. */
    public boolean isStandIn() {
        return counter().endsWith(JUST_AFTER);
    }

    private boolean hasTime() {
        int at = position.length() - TIME_DIGITS - 1;
        if (at < 0 || position.charAt(at) != '@') {
            return false;
        }
        for (int i = at + 1; i < position.length(); i++) {
            if (position.charAt(i) < '0' || position.charAt(i) > '9') {
                return false;
            }
        }
        return true;
    }
}
