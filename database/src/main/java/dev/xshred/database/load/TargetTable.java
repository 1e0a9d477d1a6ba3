package dev.xshred.database.load;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One table of the contract as the loader sees it. */
final class TargetTable {
    private final int index;
    private final BoundTable bound;
    private final @Nullable TargetTable parent;
    private final RowFitter fitter;
    private final int[] keyPlaces;
    private final int[] defaultedPlaces;
    private final boolean keyIsFree;

    TargetTable(int index, BoundTable bound, @Nullable TargetTable parent) {
        Table table = bound.table();
        this.index = index;
        this.bound = bound;
        this.parent = parent;
        this.fitter = new RowFitter(bound);
        this.keyPlaces = table.key().stream().mapToInt(table::indexOf).toArray();
        this.defaultedPlaces = IntStream.range(0, bound.columns().size())
                .filter(i -> bound.columns().get(i).forNull() != null)
                .toArray();
        this.keyIsFree = table.parent() == null
                || !table.key().containsAll(table.parent().columns());
    }

    /** The place of its rows in a row set. */
    int index() {
        return index;
    }

    String name() {
        return bound.table().name();
    }

    BoundTable bound() {
        return bound;
    }

    @Nullable
    TargetTable parent() {
        return parent;
    }

    /** The columns that refer to the parent's key. */
    List<StoredColumn> link() {
        return bound.columns(Objects.requireNonNull(bound.table().parent()).columns());
    }

    boolean linkIsIndexed() {
        return bound.stored().hasIndexOn(link().stream().map(StoredColumn::name).toList());
    }

    RowFitter fitter() {
        return fitter;
    }

    /**
     * Whether its key does not hold its parent's. Only then can a row change its parent, or belong to another document
     * than its key suggests. The root's key is free too.
     */
    boolean keyIsFree() {
        return keyIsFree;
    }

    Row keyOf(Row row) {
        @Nullable Object[] key = new Object[keyPlaces.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = row.get(keyPlaces[i]);
        }
        return new Row(key);
    }

    String spellKey(Row row) {
        List<Object> parts = new ArrayList<>(keyPlaces.length);
        for (int place : keyPlaces) {
            parts.add(Objects.requireNonNull(row.get(place)));
        }
        return Keys.spell(parts);
    }

    /** Whether a row has a null that the column's default must stand in for, which a bulk load cannot do. */
    boolean needsDefault(Row row) {
        for (int place : defaultedPlaces) {
            if (row.get(place) == null) {
                return true;
            }
        }
        return false;
    }
}
