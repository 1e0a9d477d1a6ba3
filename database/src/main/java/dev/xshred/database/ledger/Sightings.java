package dev.xshred.database.ledger;

import dev.xshred.database.ContentHash;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.ledger.Sighting.Subject;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** A pipeline's counts of unread paths and filled columns, in the connection's open transaction. */
public final class Sightings {
    /** Past this, new paths count together as {@link #THE_REST}. Ignored ones get only half of it. */
    public static final int MOST_PATHS = 10_000;

    public static final Subject THE_REST = new Subject(Sighting.Kind.UNREAD, "/*");

    private final TargetConnection database;
    private final StoredSchema ledger;
    private final String pipeline;

    public Sightings(TargetConnection database, StoredSchema ledger, String pipeline) {
        this.database = database;
        this.ledger = ledger;
        this.pipeline = pipeline;
    }

    /** None if the ledger is older than these counts, or the login may not read them. */
    public List<Sighting> all() throws SQLException {
        List<Sighting> all = new ArrayList<>();
        if (!LedgerTables.isReadable(ledger, LedgerTables.PATHS)) {
            return all;
        }
        BoundTable table = table();
        database.query(
                "SELECT format, kind, path, documents, missed, missed_since, contract, first_seen, last_seen, source_key FROM "
                        + table.sql() + " WHERE pipeline = ?",
                0,
                row -> {
                    LedgerTables.checkFormat(row.getInt(1));
                    Row times = database.read(row, 8, table.columns(List.of("first_seen", "last_seen")));
                    all.add(new Sighting(
                            new Subject(
                                    Sighting.Kind.valueOf(row.getString(2).toUpperCase(Locale.ROOT)),
                                    StoredText.unescape(row.getString(3))),
                            row.getLong(4),
                            row.getLong(5),
                            row.getLong(6),
                            row.getString(7),
                            Instant.from((OffsetDateTime) Objects.requireNonNull(times.get(0))),
                            Instant.from((OffsetDateTime) Objects.requireNonNull(times.get(1))),
                            StoredText.read(row, 10)));
                },
                StoredText.escape(pipeline));
        return all;
    }

    /** Adds later counts to those that are stored. */
    public void add(List<Sighting> later, Set<Subject> ignored) throws SQLException {
        awaitTurn();
        Map<Subject, Sighting> stored =
                all().stream().collect(Collectors.toMap(Sighting::subject, sighting -> sighting));
        Map<Subject, Sighting> changed = new LinkedHashMap<>();
        long paths = stored.keySet().stream()
                .filter(subject -> subject.kind() == Sighting.Kind.UNREAD)
                .count();
        for (Sighting sighting : later) {
            Subject subject = sighting.subject();
            boolean isNewPath = subject.kind() == Sighting.Kind.UNREAD && !stored.containsKey(subject);
            if (isNewPath && ignored.contains(subject) && paths >= MOST_PATHS / 2) {
                continue;
            }
            Subject counted = isNewPath && paths++ >= MOST_PATHS ? THE_REST : subject;
            changed.put(counted, stored.merge(counted, sighting, Sighting::followedBy));
        }
        BoundTable table = table();
        database.delete(
                table,
                table.key(),
                changed.keySet().stream()
                        .map(subject ->
                                StoredText.row(pipeline, subject.kind().toString(), StoredText.hash(subject.name())))
                        .toList());
        database.copy(
                table.sql(),
                table.columns(),
                changed.entrySet().stream()
                        .map(entry -> row(entry.getKey(), entry.getValue()))
                        .toList());
    }

    private Row row(Subject subject, Sighting sighting) {
        return StoredText.row(
                pipeline,
                subject.kind().toString(),
                StoredText.hash(subject.name()),
                LedgerTables.FORMAT,
                subject.name(),
                sighting.documents(),
                sighting.missed(),
                sighting.missedSince(),
                sighting.contract(),
                sighting.firstSeen().atOffset(ZoneOffset.UTC),
                sighting.lastSeen().atOffset(ZoneOffset.UTC),
                sighting.sourceKey());
    }

    /** Takes an erased document's key out. */
    public void forget(String sourceKey) throws SQLException {
        awaitTurn();
        database.update(
                "UPDATE " + table().sql() + " SET source_key = NULL WHERE pipeline = ? AND source_key = ?",
                StoredText.escape(pipeline),
                StoredText.escape(sourceKey));
    }

    public void clear() throws SQLException {
        awaitTurn();
        database.update("DELETE FROM " + table().sql() + " WHERE pipeline = ?", StoredText.escape(pipeline));
    }

    private void awaitTurn() throws SQLException {
        database.lock(
                ContentHash.asNumber("sightings\0" + ledger.name() + "\0" + pipeline), TargetDialect.Lock.EXCLUSIVE);
    }

    private BoundTable table() {
        return BoundTable.of(LedgerTables.PATHS, ledger, database.dialect());
    }
}
