package dev.xshred.database.decide;

import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.BareRows;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.fit.RowComparison;
import dev.xshred.database.fit.RowDifference;
import dev.xshred.database.ledger.SharedStamps;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Sharing;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.StoredValues;
import dev.xshred.engine.value.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Applies {@code on_missing} and {@code on_change}. It needs no database. */
public final class SharedRules {
    private static final int MOST_FAULTS = 20;

    private final TargetTables tables;
    private final List<TargetTable> shared;
    private final SharedState state;
    private final RowComparison comparison;

    public SharedRules(TargetTables tables, SharedState state) {
        this.tables = tables;
        this.shared = tables.shared();
        this.state = state;
        this.comparison = new RowComparison(tables, state.defaults());
    }

    /** Checks a document against the stored shared rows. Returns the same object if nothing has to change. */
    public Content admit(Content.Rows document) {
        return judge(state.respell(document, tables), Map.of());
    }

    /** Goes through the documents that are written, in the order of arrival. The first to give a new row its values sets them. */
    public SharedWrites plan(Batch batch, WritePlan.RowChanges changes, Policy policy) {
        Set<Integer> repeats = repeats(batch, policy);
        Map<Integer, Version> versions = new HashMap<>();
        batch.timelines.forEach(
                timeline -> timeline.reaching().forEach(version -> versions.put(version.arrival(), version)));
        Map<Integer, Content> revised = new HashMap<>();
        Map<FreeKey, Row> written = new HashMap<>();
        Map<FreeKey, SharedStamps.Stamp> stamps = new HashMap<>();
        Set<FreeKey> renewed = new HashSet<>();
        for (WritePlan.DocumentChange change : changes.documents()) {
            Version version = Objects.requireNonNull(versions.get(change.arrival()));
            if (change.rows() != null && version.content() instanceof Content.Rows document) {
                Content judged = judge(document, written);
                if (!judged.equals(document)) {
                    revised.put(change.arrival(), judged);
                }
                if (judged instanceof Content.Rows) {
                    shared.forEach(table -> document.tables().get(table.index()).stream()
                            .filter(row -> !repeats.contains(change.arrival())
                                    || !state.rows().containsKey(FreeKey.of(table, row)))
                            .forEach(row -> {
                                if (note(table, row, version, written, stamps) && !change.isRepeat()) {
                                    renewed.add(FreeKey.of(table, row));
                                }
                            }));
                }
            }
        }
        List<List<Row>> inserted = tables.noRows();
        List<List<Row>> updated = tables.noRows();
        written.keySet().stream()
                .sorted(Comparator.comparing(FreeKey::spelling))
                .forEach(key -> {
                    Row row = Objects.requireNonNull(written.get(key));
                    Row stored = state.rows().get(key);
                    if (stored == null) {
                        inserted.get(key.table())
                                .add(BareRows.completed(tables.all().get(key.table()), row));
                    } else if (!differences(key.table(), row, stored).isEmpty()
                            || (renewed.contains(key)
                                    && tables.all().get(key.table()).takesVaryingDefault(row))) {
                        updated.get(key.table()).add(row);
                    }
                });
        return new SharedWrites(revised, inserted, updated, renewed, stamps);
    }

    /**
     * The changes that only repeat what is loaded. With their later time they would undo other documents' updates to
     * shared rows.
     */
    private Set<Integer> repeats(Batch batch, Policy policy) {
        return batch.timelines.stream()
                .filter(timeline -> timeline.reaching().size() == 1
                        && policy.holds(
                                timeline.before(),
                                timeline.reaching().get(0).change().contentHash()))
                .map(timeline -> timeline.reaching().get(0).arrival())
                .collect(Collectors.toSet());
    }

    /** @return whether the version is the latest to give the row its values */
    private boolean note(
            TargetTable table,
            Row row,
            Version version,
            Map<FreeKey, Row> written,
            Map<FreeKey, SharedStamps.Stamp> stamps) {
        FreeKey key = FreeKey.of(table, row);
        boolean isStored = state.rows().containsKey(key);
        if (sharing(table).updates() && !StoredValues.isBare(table.layout(), row)) {
            // The stamp of a row that has been deleted says nothing.
            SharedStamps.Stamp last =
                    stamps.getOrDefault(key, isStored ? state.stamps().get(key) : null);
            SharedStamps.Stamp own = SharedStamps.Stamp.of(version.position());
            // Of two that were read at once, the one that arrives later wins, unless it is a replay.
            if (last == null || own.compareTo(last) > 0 || (own.equals(last) && version.isNew())) {
                stamps.put(key, own);
                written.put(key, row);
                return true;
            }
        } else if (!isStored) {
            written.merge(
                    key,
                    row,
                    (first, later) ->
                            StoredValues.isBare(table.layout(), first) && !StoredValues.isBare(table.layout(), later)
                                    ? later
                                    : first);
        }
        return false;
    }

    /** @param written what the documents before it in the batch bring */
    private Content judge(Content.Rows document, Map<FreeKey, Row> written) {
        List<Finding> faults = new ArrayList<>(0);
        Set<Finding> kept = new LinkedHashSet<>(0);
        for (TargetTable table : shared) {
            for (Row row : document.tables().get(table.index())) {
                FreeKey key = FreeKey.of(table, row);
                Row earlier = written.get(key);
                Row other = earlier == null || StoredValues.isBare(table.layout(), earlier)
                        ? state.rows().get(key)
                        : earlier;
                if (other == null) {
                    missing(table, key).ifPresent(faults::add);
                } else if (!sharing(table).updates() && !StoredValues.isBare(table.layout(), row)) {
                    differing(table, key, other)
                            .ifPresent(sharing(table).onChange() == Sharing.OnChange.KEEP ? kept::add : faults::add);
                }
            }
        }
        if (!faults.isEmpty()) {
            return new Content.Rejected(faults.stream().limit(MOST_FAULTS).toList());
        }
        if (!kept.isEmpty()) {
            document.findings().forEach(kept::remove);
        }
        return kept.isEmpty() ? document : document.noting(List.copyOf(kept));
    }

    private static Optional<Finding> missing(TargetTable table, FreeKey key) {
        if (!sharing(table).inserts()) {
            String message = "the table has no row with this "
                    + String.join(", ", table.layout().key()) + "; add one, and run xshred retry";
            return Optional.of(new Finding(
                    FindingCode.UNKNOWN_CODE,
                    table.name(),
                    table.layout().key().get(0),
                    null,
                    message,
                    key.spelling()));
        }
        Row row = BareRows.completed(table, key.row());
        return IntStream.range(0, row.size())
                .filter(place -> row.get(place) == null
                        && table.layout().columns().get(place).audit() == null)
                .mapToObj(table.bound().columns()::get)
                .filter(column -> !column.nullable() && column.fallback() == null)
                .findFirst()
                .map(column -> new Finding(
                        FindingCode.REQUIRED,
                        table.name(),
                        column.name(),
                        null,
                        "the row is new and has no value here, and the target's column is NOT NULL without a default",
                        key.spelling()));
    }

    private Optional<Finding> differing(TargetTable table, FreeKey key, Row other) {
        List<RowDifference> found = differences(table.index(), key.row(), other);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        String message =
                "the table's row with this " + String.join(", ", table.layout().key()) + " has another "
                        + found.stream().map(RowDifference::column).collect(Collectors.joining(", "))
                        + (sharing(table).onChange() == Sharing.OnChange.KEEP
                                ? ", which is kept"
                                : "; to take the document, set the table's \"on_change\" to keep or update");
        String values = found.stream()
                .map(RowDifference::expected)
                .map(value -> value == null ? "null" : Spelling.of(value))
                .collect(Collectors.joining(", "));
        return Optional.of(new Finding(
                FindingCode.SHARED_ROW_DIFFERS,
                table.name(),
                found.get(0).column(),
                null,
                message,
                key.spelling() + ": " + values));
    }

    private List<RowDifference> differences(int table, Row row, Row other) {
        List<RowDifference> found = new ArrayList<>(0);
        if (!row.equals(other)) {
            comparison.compareCells(table, row, other, found::add);
        }
        return found;
    }

    private static Sharing sharing(TargetTable table) {
        return Objects.requireNonNull(table.layout().sharing());
    }
}
