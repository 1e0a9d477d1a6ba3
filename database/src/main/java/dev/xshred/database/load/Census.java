package dev.xshred.database.load;

import dev.xshred.database.decide.Outcome;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Sighting;
import dev.xshred.database.ledger.Sighting.Subject;
import dev.xshred.database.ledger.Sightings;
import dev.xshred.database.schema.Ddl;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.finding.UnreadPath;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the unread paths and the filled columns of written documents, until the ledger gets the counts. Thread-safe. */
final class Census {
    /** Each store rewrites hundreds of rows, so the pause between two grows while no path is new. */
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);

    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(1);

    /** @param ignored those of the paths that the contract leaves out on purpose */
    record Counts(List<Sighting> sightings, Set<Subject> ignored) {}

    private static final class Counter {
        long documents;
        long missed;
        long missedSince;
        boolean isIgnored;

        @Nullable
        String sourceKey;

        void count(boolean isThere) {
            if (isThere) {
                documents++;
                missed += missedSince;
                missedSince = 0;
            } else {
                missedSince++;
            }
        }
    }

    private final Mapping mapping;
    private final List<Table> tables;

    /** For each table the place of its root, or -1 if it is shared. */
    private final int[] roots;

    /** By table and column. Each table's last stands for its rows. */
    private final Counter[][] fills;

    private final Map<String, Counter> paths = new HashMap<>();
    private long lastNews = System.nanoTime();
    private long lastTaken = lastNews;
    private boolean hasCounts;

    Census(Mapping mapping) {
        Layout layout = mapping.layout();
        this.mapping = mapping;
        this.tables = layout.tables();
        this.roots = tables.stream()
                .mapToInt(table -> table.isShared()
                        ? -1
                        : layout.indexOf(layout.rootOf(table).name()))
                .toArray();
        this.fills = tables.stream()
                .map(table -> Stream.generate(Counter::new)
                        .limit(table.columns().size() + 1)
                        .toArray(Counter[]::new))
                .toArray(Counter[][]::new);
    }

    synchronized void count(List<Outcome> outcomes) {
        for (Outcome outcome : outcomes) {
            boolean isLoaded = outcome.result() == Outcome.Result.LOADED;
            if ((isLoaded || outcome.result() == Outcome.Result.REJECTED)
                    && outcome.incoming().change() instanceof Change.Upsert upsert) {
                hasCounts = true;
                upsert.rows().unread().forEach(path -> count(path, outcome.sourceKey()));
                if (isLoaded && upsert.rows() instanceof RowSet.Accepted accepted) {
                    countFills(accepted.tables());
                }
            }
        }
    }

    private void count(UnreadPath path, String sourceKey) {
        Counter counter = paths.get(path.path());
        if (counter == null) {
            // Row sets in a topic may come from any number of shredders.
            counter = paths.computeIfAbsent(
                    paths.size() < Sightings.MOST_PATHS ? path.path() : Sightings.THE_REST.name(),
                    unused -> new Counter());
            lastNews = System.nanoTime();
        }
        counter.documents++;
        counter.isIgnored = path.isIgnored();
        counter.sourceKey = sourceKey;
    }

    /** A column counts only in documents that have rows of its table, and a table only in those of its root. */
    private void countFills(List<List<Row>> document) {
        for (int table = 0; table < fills.length; table++) {
            List<Row> rows = document.get(table);
            int columns = fills[table].length - 1;
            if (roots[table] >= 0 && !document.get(roots[table]).isEmpty()) {
                fills[table][columns].count(!rows.isEmpty());
            }
            for (int column = 0; column < columns && !rows.isEmpty(); column++) {
                fills[table][column].count(isFilled(rows, column));
            }
        }
    }

    private static boolean isFilled(List<Row> rows, int column) {
        for (int row = 0; row < rows.size(); row++) {
            if (rows.get(row).get(column) != null) {
                return true;
            }
        }
        return false;
    }

    synchronized boolean isDue() {
        long now = System.nanoTime();
        return now - lastTaken
                >= Math.max(SHORTEST_PAUSE.toNanos(), Math.min(LONGEST_PAUSE.toNanos(), lastTaken - lastNews));
    }

    /** What has been counted since the last call. */
    synchronized Optional<Counts> take() {
        if (!hasCounts) {
            return Optional.empty();
        }
        hasCounts = false;
        lastTaken = System.nanoTime();
        Counts counts = new Counts(new ArrayList<>(), new HashSet<>());
        Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
        paths.forEach((path, counter) -> take(new Subject(Sighting.Kind.UNREAD, path), counter, now, counts));
        for (int index = 0; index < fills.length; index++) {
            Table table = tables.get(index);
            take(
                    Subject.filling(table.name(), null),
                    fills[index][table.columns().size()],
                    now,
                    counts);
            for (int place = 0; place < table.columns().size(); place++) {
                Column column = table.columns().get(place);
                if (column.audit() == null && !Ddl.identifies(table, column.name())) {
                    take(Subject.filling(table.name(), column.name()), fills[index][place], now, counts);
                }
            }
        }
        return Optional.of(counts);
    }

    private void take(Subject subject, Counter counter, Instant now, Counts counts) {
        if (counter.documents + counter.missedSince > 0) {
            counts.sightings.add(new Sighting(
                    subject,
                    counter.documents,
                    counter.missed,
                    counter.missedSince,
                    mapping.fingerprint(),
                    now,
                    now,
                    counter.sourceKey));
            counts.ignored.addAll(counter.isIgnored ? Set.of(subject) : Set.of());
        }
        counter.documents = 0;
        counter.missed = 0;
        counter.missedSince = 0;
    }
}
