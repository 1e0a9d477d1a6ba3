package dev.xshred.database.source;

import dev.xshred.database.Fault;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.engine.change.SourceVersion;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads a table or a query page by page, in runs. A row that commits late is never skipped. For one thread.
 *
 * <p>Every method may throw {@link InvalidSource}. An {@link SQLException} may quote values, so report it through the
 * dialect's {@code describe}. After one, the poller is where it was, and connects again at the next call.
 */
public final class Poller implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
    private static final Duration MARK_RETRY = Duration.ofMillis(100);

    private final SourceConnection session;
    private final SourceTable table;
    private final SourceChecks checks;
    private final PageReader reader;
    private final Mode mode;
    private final @Nullable Horizon horizon;
    private final @Nullable Continuity continuity;

    private Position position;
    private long allowance;
    private boolean keysChecked;
    /** The upper bound of the range of versions that is being read. Null between two ranges. */
    private Horizon.@Nullable Clearance reach;

    private Poller(SourceConnection session, SourceTable table, SourceSpec spec, Position start, Trail trail) {
        this.session = session;
        this.table = table;
        this.checks = new SourceChecks(session, table, spec);
        this.reader = new PageReader(session, table, spec);
        this.mode = spec.mode();
        this.allowance = spec.selection().limit();
        SourceColumn version = table.version();
        this.horizon = version == null ? null : new Horizon(session, version, spec.versioning());
        this.continuity = version == null ? null : new Continuity(session, table, version, spec, reader, trail);
        this.position = version == null || start.version() == null
                ? start
                : new Position(Versions.respell(version, start.version()), start.key(), start.complete());
    }

    /** Connects, and checks the settings against the database. It reads no document. */
    public static Poller open(ConnectionSettings settings, SourceSpec spec, Position start) throws SQLException {
        return open(settings, spec, start, Trail.NONE);
    }

    /** @param trail that of the poller which reached the position */
    public static Poller open(ConnectionSettings settings, SourceSpec spec, Position start, Trail trail)
            throws SQLException {
        SourceConnection session = new SourceConnection(settings, spec.bounds().timeout());
        try {
            session.connection();
            Poller poller =
                    new Poller(session, SourceTable.inspect(session, settings.dialect(), spec), spec, start, trail);
            poller.checks.checkSettings();
            return poller;
        } catch (SQLException | RuntimeException e) {
            closeAfter(e, session);
            throw e;
        }
    }

    /** Whether documents come as bytes, not as text. */
    public boolean readsBytes() {
        return table.xml().kind() == SourceColumn.Kind.BINARY;
    }

    /** How many rows a full run would read now. It may take as long as a scan of the key. */
    public long count() throws SQLException {
        return Math.min(allowance, reader.count());
    }

    /** @param version null for all rows */
    public long countAfter(@Nullable String version, int most) throws SQLException {
        return reader.countAfter(Position.after(version), most);
    }

    /**
     * Recovers a row's version from the key and the version header of its record. Null if they do not give a version of
     * this source.
     */
    public @Nullable String versionOf(String key, SourceVersion sent) {
        SourceColumn column = table.version();
        return column == null
                ? null
                : table.key().equals(List.of(column))
                        ? Versions.isVersion(key) ? key : null
                        : Versions.spell(column, sent);
    }

    /** The transaction that would keep a run from reading the newest rows for this long, if there is one. */
    public @Nullable String heldUpBy(Duration patience) throws SQLException, InterruptedException {
        long start = System.nanoTime();
        String highest = highest();
        while (true) {
            String transaction = horizon == null
                    ? null
                    : horizon.advance(Position.START, highest).waitingFor();
            if (transaction == null || System.nanoTime() - start > patience.toNanos()) {
                return transaction;
            }
            Thread.sleep(MARK_RETRY.toMillis());
        }
    }

    /** The position after the last row that {@link #poll} has returned. */
    public Position position() {
        return position;
    }

    /** To be kept with any position of the latest page. */
    public Trail trail() {
        return continuity == null ? Trail.NONE : continuity.trail();
    }

    /**
     * The next page, without waiting. After the page that ends a run, the next call begins another: over every row
     * again in full mode, and otherwise over the rows that have changed. A source that has gone back is read from its
     * start.
     */
    public Page poll() throws SQLException {
        if (allowance == 0) {
            return new Page(List.of(), true, null);
        }
        try {
            if (reach == null) {
                String highest = highest();
                if (startsOver(highest)) {
                    return firstRowAgain();
                }
                Horizon.Clearance next = beginStretch(highest);
                if (horizon != null && !hasRowsUpTo(next.ceiling())) {
                    return new Page(List.of(), next.waitingFor() == null, next.waitingFor());
                }
                if (continuity != null && next.ceiling() != null) {
                    continuity.noteTail(next.ceiling());
                }
                reach = next;
            }
            return read(reach);
        } catch (SQLException e) {
            disconnectAfter(e);
            throw e;
        }
    }

    private void disconnectAfter(SQLException cause) {
        if (horizon != null) {
            // The next connection may reach a source that has gone back.
            horizon.reset();
            reach = null;
        }
        closeAfter(cause, session);
    }

    /** Read once for each range of versions, so that the continuity check covers all that is then read. */
    private @Nullable String highest() throws SQLException {
        return mode == Mode.INCREMENTING ? reader.highestVersion() : null;
    }

    private boolean startsOver(@Nullable String highest) throws SQLException {
        String cause = continuity == null ? null : continuity.findBreak(position, highest);
        if (cause != null) {
            LOG.warn("Reading the source again from its start, because {}", cause);
            position = Position.START;
            Objects.requireNonNull(horizon).reset();
        }
        return cause != null;
    }

    // Re-sends the first row so that the reset position is saved: Connect stores an offset only with a record, and the
    // next check of the source may stop the task.
    private Page firstRowAgain() throws SQLException {
        List<SourceRow> first = reader.read(Position.START, null, 1).rows();
        return new Page(first.stream().map(row -> row.at(Position.START)).toList(), false, null);
    }

    private Horizon.Clearance beginStretch(@Nullable String highest) throws SQLException {
        if (!keysChecked || horizon == null) {
            checks.requireNoNulls(table.key());
            keysChecked = true;
        }
        SourceColumn version = table.version();
        if (horizon == null || version == null) {
            position = position.complete() ? Position.START : position;
            return new Horizon.Clearance(null, null);
        }
        checks.requireNoNulls(List.of(version));
        return horizon.advance(position, highest);
    }

    private boolean hasRowsUpTo(@Nullable String ceiling) {
        if (ceiling == null || position.version() == null) {
            return ceiling != null;
        }
        int order = Versions.ORDER.compare(ceiling, position.version());
        return order > 0 || (order == 0 && !position.complete());
    }

    private Page read(Horizon.Clearance upTo) throws SQLException {
        PageReader.Rows page = reader.read(position, upTo.ceiling(), allowance);
        List<SourceRow> rows = new ArrayList<>(page.rows());
        int last = rows.size() - 1;
        allowance -= rows.size();
        if (continuity != null && last >= 0) {
            continuity.noteLast(rows.get(last));
        }
        if (page.more()) {
            position = rows.get(last).position();
            return new Page(rows, allowance == 0, null);
        }
        position = Position.after(upTo.ceiling());
        reach = null;
        if (last >= 0) {
            rows.set(last, rows.get(last).at(position));
        }
        return new Page(rows, upTo.waitingFor() == null, upTo.waitingFor());
    }

    /**
     * Reads the rows that have these keys as they are now, and stays where it is. A key that the key's columns could not
     * hold finds nothing.
     *
     * @param keys as {@link SourceRow#key} spells them; a few hundred at most
     */
    public void find(List<String> keys, Consumer<List<SourceRow>> pages) throws SQLException {
        for (Position from = Position.START; from != null; ) {
            Page page = find(keys, from);
            pages.accept(page.rows());
            from = page.endsRun()
                    ? null
                    : page.rows().get(page.rows().size() - 1).position();
        }
    }

    /** One page of {@link #find(List, Consumer)}: the first, or that after a row's position. */
    public Page find(List<String> keys, Position after) throws SQLException {
        try {
            PageReader.Rows page = read(keys, after);
            page = page != null ? page : reader.read(possible(keys), after);
            return new Page(page.rows(), !page.more(), null);
        } catch (SQLException e) {
            disconnectAfter(e);
            throw e;
        }
    }

    /** Null if the key's columns cannot hold one of the keys. */
    private PageReader.@Nullable Rows read(List<String> keys, Position after) throws SQLException {
        try {
            return reader.read(keys, after);
        } catch (IllegalArgumentException e) {
            return null;
        } catch (SQLException e) {
            if (table.dialect().classify(e) != Fault.BAD_DOCUMENT) {
                throw e;
            }
            return null;
        }
    }

    private List<String> possible(List<String> keys) throws SQLException {
        if (read(keys, Position.START) != null) {
            return keys;
        }
        List<String> possible = new ArrayList<>();
        if (keys.size() > 1) {
            possible.addAll(possible(keys.subList(0, keys.size() / 2)));
            possible.addAll(possible(keys.subList(keys.size() / 2, keys.size())));
        }
        return possible;
    }

    /**
     * Waits until no open transaction can still commit below the current version, and returns it as a high-water mark.
     * A full read that starts afterwards sees every row up to it, so a poller that starts
     * {@linkplain Position#after after} it misses nothing.
     *
     * @param waiting told which transaction is in the way, each time that it is checked
     * @return null in full mode, and if the source has no rows
     */
    public @Nullable Mark awaitMark(Consumer<String> waiting) throws SQLException, InterruptedException {
        String highest = highest();
        var unused = startsOver(highest);
        while (horizon != null) {
            Horizon.Clearance next = horizon.advance(Position.START, highest);
            if (next.waitingFor() == null) {
                return next.ceiling() == null ? null : new Mark(next.ceiling(), trail().lineage());
            }
            waiting.accept(next.waitingFor());
            Thread.sleep(MARK_RETRY.toMillis());
        }
        return null;
    }

    private static void closeAfter(Exception cause, SourceConnection session) {
        try {
            session.close();
        } catch (SQLException e) {
            cause.addSuppressed(e);
        }
    }

    @Override
    public void close() throws SQLException {
        session.close();
    }
}
