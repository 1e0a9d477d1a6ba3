package dev.xshred.database.source;

import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.Lineage;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.VersionIssuer;
import dev.xshred.database.source.Trail.LastRow;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Detects that a source has gone back in time, through a restore, a failover that lost commits or a reseed. New rows
 * may then get versions below the poller's position, so it must start again.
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

    /** Every task watches the same tail, whichever keys it reads. */
    private final PageReader allKeys;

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
        this.allKeys = new PageReader(session, table, spec.with(SourceSpec.Selection.ALL));
        this.trail = trail;
    }

    Trail trail() {
        return trail;
    }

    void noteLast(SourceRow row) {
        trail = new Trail(trail.lineage(), LastRow.of(row), trail.tail());
    }

    /** @param ceiling no row up to it can still commit */
    void noteTail(String ceiling) throws SQLException {
        String from = versioning.mode() == Mode.INCREMENTING && versioning.validate()
                ? allKeys.versionBack(ceiling, Tail.VERSIONS)
                : null;
        if (from != null) {
            PageReader.Rows rows = allKeys.read(at(from), ceiling, Tail.MOST_ROWS);
            // Rows left out of a partial tail would look new later, so keep the earlier tail if this one is too big.
            if (!rows.more() && !rows.rows().isEmpty()) {
                trail = new Trail(trail.lineage(), trail.lastRow(), Tail.of(from, ceiling, rows.rows()));
            }
        }
    }

    /**
     * Checks, before each range of versions is read, that the source has not gone back.
     *
     * @param highest in incrementing mode, the highest version, read before this call and so before the counter
     * @return why all must be read again; null if the position holds
     * @throws InvalidSource if new rows would be missed from here on
     */
    @Nullable
    String findBreak(Position position, @Nullable String highest) throws SQLException {
        SourceColumn.Base base = version.base() == null ? table.xml().base() : version.base();
        Lineage lineage = session.dialect().lineage(session.connection(), base);
        VersionIssuer.Counter counter = counter();
        String cause = position.version() == null ? null : breakSince(position.version(), lineage, counter, highest);
        if (cause == null) {
            requireCounterAt(highest, counter);
        }
        trail = cause == null ? new Trail(lineage, trail.lastRow(), trail.tail()) : Trail.of(lineage);
        resumed = false;
        return cause;
    }

    private VersionIssuer.@Nullable Counter counter() throws SQLException {
        return switch (versioning.mode()) {
            case INCREMENTING -> checks.safeIssuer(version).counter();
            case ROWVERSION -> {
                long lastIssued =
                        session.dialect().rowVersions(session.connection()).lastIssued();
                yield new VersionIssuer.Counter(
                        "the database's rowversion", SourceColumn.spellRowVersion(BigInteger.valueOf(lastIssued)));
            }
            case TIMESTAMP, FULL -> null;
        };
    }

    private @Nullable String breakSince(
            String read, Lineage now, VersionIssuer.@Nullable Counter counter, @Nullable String highest)
            throws SQLException {
        // Compare with the counter and not with the highest version, which also drops when the newest rows are deleted.
        if (counter != null && Versions.ORDER.compare(read, counter.lastIssued()) > 0) {
            return counter.name() + " has gone back from " + read + " to " + counter.lastIssued();
        }
        Lineage before = trail.lineage() == null ? now : trail.lineage();
        if (!before.objects().equals(now.objects())) {
            return "the database, the table or its counter is not the one that was read";
        }
        boolean suspect = resumed || !before.equals(now);
        Tail tail = trail.tail();
        if (tail != null
                && (suspect || (highest != null && Versions.ORDER.compare(highest, read) > 0))
                && tail.isReplacedBy(
                        allKeys.read(at(tail.from()), tail.to(), Tail.MOST_ROWS).rows())) {
            return "the versions " + tail.from() + " to " + tail.to() + " belong to other documents now";
        }
        return suspect ? breakAtLastRow(before, now) : null;
    }

    private @Nullable String breakAtLastRow(Lineage before, Lineage now) throws SQLException {
        LastRow last = trail.lastRow();
        Fate fate = last == null ? Fate.UNKNOWN : fateOf(last);
        // A version computed by a query can drop when one of its input rows is deleted, so alone that proves nothing.
        if (fate == Fate.OLDER && (version.base() != null || !before.equals(now))) {
            return "the last row that was read has an older version now";
        }
        if (fate != Fate.SAME && !before.history().equals(now.history())) {
            return "it has failed over or been restored, and no row shows that nothing was lost";
        }
        return fate == Fate.LOST && !before.storage().equals(now.storage())
                ? "the server has restarted or the table was rewritten, without the last row that was read"
                : null;
    }

    private Fate fateOf(LastRow last) throws SQLException {
        List<String> key = List.of(last.key());
        List<SourceRow> since = reader.read(key, at(last.version())).rows();
        if (since.isEmpty()) {
            return reader.read(key, Position.START).rows().isEmpty() ? Fate.LOST : Fate.OLDER;
        }
        SourceRow first = since.get(0);
        if (!last.version().equals(first.position().version())) {
            return Fate.NEWER;
        }
        return last.content().equals(Trail.contentOf(first)) ? Fate.SAME : Fate.LOST;
    }

    private static Position at(String version) {
        return new Position(version, List.of(), false);
    }

    private void requireCounterAt(@Nullable String highest, VersionIssuer.@Nullable Counter counter) {
        if (highest != null && counter != null && Versions.ORDER.compare(highest, counter.lastIssued()) > 0) {
            throw new InvalidSource(
                    SourceSpec.VERSION_COLUMN,
                    "the column " + version.name() + " holds " + highest + ", but " + counter.name() + " stands at "
                            + counter.lastIssued() + ", so new rows would be missed; move it past " + highest
                            + ". If the column takes its values from elsewhere, set validate.version=false.");
        }
    }
}
