package dev.xshred.database.source;

import dev.xshred.database.source.Trail.LastRow;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notices when a source has gone back, by a restore, a failover that lost commits or a reseed. Its rows may then have
 * versions that count as read, so the poller's position is void.
 */
final class Continuity {
    /** What has become of the last row that was read. */
    private enum Fate {
        SAME,
        NEWER,
        /** Deleted, or changed without a new version. Users do both, so alone it proves nothing. */
        LOST,
        OLDER,
        /** No row has been read since the position was given. */
        UNKNOWN
    }

    private final SourceConnection session;
    private final SourceTable table;
    private final SourceColumn version;
    private final SourceSpec.Versioning versioning;
    private final SourceChecks checks;
    private final PageReader reader;

    private Trail trail;
    private boolean resumed = true;

    Continuity(
            SourceConnection session,
            SourceTable table,
            SourceColumn version,
            SourceSpec spec,
            PageReader reader,
            Trail trail) {
        this.session = session;
        this.table = table;
        this.version = version;
        this.versioning = spec.versioning();
        this.checks = new SourceChecks(session, table, spec);
        this.reader = reader;
        this.trail = trail;
    }

    Trail trail() {
        return trail;
    }

    void noteLast(SourceRow row, boolean more) {
        trail = new Trail(trail.lineage(), LastRow.of(row, more));
    }

    void forgetRows() {
        trail = new Trail(trail.lineage(), null);
    }

    /**
     * Looks at the source before a stretch of reading.
     *
     * @return why all must be read again; null if the position holds
     * @throws InvalidSource if new rows would be missed from here on
     */
    @Nullable
    String findBreak(Position position) throws SQLException {
        SourceColumn.Origin origin = version.origin() == null ? table.xml().origin() : version.origin();
        Lineage lineage = session.dialect().lineage(session.connection(), origin);
        // In this order, so that the counter is the later of the two.
        String highest = versioning.mode() == Mode.INCREMENTING ? reader.highestVersion() : null;
        VersionOrigin.Counter counter = counter();
        String cause = position.version() == null ? null : breakSince(position.version(), lineage, counter, highest);
        if (cause == null) {
            requireCounterAt(highest, counter);
        }
        trail = new Trail(lineage, trail.lastRow());
        resumed = false;
        return cause;
    }

    private VersionOrigin.@Nullable Counter counter() throws SQLException {
        return switch (versioning.mode()) {
            case INCREMENTING -> checks.safeOrigin(version).counter();
            case ROWVERSION -> {
                long lastIssued =
                        session.dialect().rowVersions(session.connection()).lastIssued();
                yield new VersionOrigin.Counter(
                        "the database's rowversion", SourceColumn.spellRowVersion(BigInteger.valueOf(lastIssued)));
            }
            case TIMESTAMP, FULL -> null;
        };
    }

    private @Nullable String breakSince(
            String read, Lineage now, VersionOrigin.@Nullable Counter counter, @Nullable String highest)
            throws SQLException {
        // The highest version would not do, since deleting the newest rows lowers it.
        if (counter != null && Versions.ORDER.compare(read, counter.lastIssued()) > 0) {
            return counter.name() + " has gone back from " + read + " to " + counter.lastIssued();
        }
        Lineage before = trail.lineage() == null ? now : trail.lineage();
        if (!before.objects().equals(now.objects())) {
            return "the database, the table or its counter is not the one that was read";
        }
        // A counter that cannot be watched shows a reseed only by the versions that it issues again.
        boolean unwatched = counter == null && highest != null && Versions.ORDER.compare(highest, read) > 0;
        return resumed || unwatched || !before.equals(now) ? breakAtLastRow(before, now) : null;
    }

    private @Nullable String breakAtLastRow(Lineage before, Lineage now) throws SQLException {
        LastRow last = trail.lastRow();
        Fate fate = last == null ? Fate.UNKNOWN : fateOf(last);
        if (fate == Fate.OLDER) {
            return "the last row that was read has an older version now";
        }
        if (last != null && versioning.mode() == Mode.INCREMENTING && isIssuedAgain(last)) {
            return "the version " + last.version() + " has been issued again";
        }
        if (fate != Fate.SAME && !before.history().equals(now.history())) {
            return "it has failed over, or been restored or rewritten, and no row shows that nothing was lost";
        }
        return fate == Fate.LOST && !before.boot().equals(now.boot())
                ? "the server has restarted without the last row that was read"
                : null;
    }

    private Fate fateOf(LastRow last) throws SQLException {
        List<String> key = List.of(last.key());
        List<SourceRow> since = reader.read(key, from(last)).rows();
        if (since.isEmpty()) {
            return reader.read(key, Position.START).rows().isEmpty() ? Fate.LOST : Fate.OLDER;
        }
        SourceRow first = since.get(0);
        if (!last.version().equals(first.position().version())) {
            return Fate.NEWER;
        }
        return last.hasContentOf(first) ? Fate.SAME : Fate.LOST;
    }

    private boolean isIssuedAgain(LastRow last) throws SQLException {
        return last.alone()
                && reader.read(from(last), last.version(), 2).rows().stream()
                        .anyMatch(row -> !row.key().equals(last.key()));
    }

    private static Position from(LastRow last) {
        return new Position(last.version(), List.of(), false);
    }

    private void requireCounterAt(@Nullable String highest, VersionOrigin.@Nullable Counter counter) {
        if (highest != null && counter != null && Versions.ORDER.compare(highest, counter.lastIssued()) > 0) {
            throw new InvalidSource(
                    SourceSpec.VERSION_COLUMN,
                    "the column " + version.name() + " holds " + highest + ", but " + counter.name() + " stands at "
                            + counter.lastIssued() + ", so new rows would be missed; move it past " + highest
                            + ". If the column takes its values from elsewhere, set validate.version=false.");
        }
    }
}
