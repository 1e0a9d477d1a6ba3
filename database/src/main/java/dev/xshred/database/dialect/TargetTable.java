package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Link;
import dev.xshred.engine.layout.Sharing;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Keys;
import dev.xshred.engine.rows.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table of the contract, with its place among the others. */
public final class TargetTable {
    private final int index;
    private final BoundTable bound;
    private final @Nullable TargetTable parent;

    private final int[] keyPlaces;
    private final int[] defaultedPlaces;
    private final int[] varyingPlaces;
    private final boolean keyIsFree;
    private final List<StoredColumn> naturalKey;

    TargetTable(int index, BoundTable bound, @Nullable TargetTable parent) {
        Table table = bound.table();
        this.index = index;
        this.bound = bound;
        this.parent = parent;

        this.keyPlaces = table.key().stream().mapToInt(table::indexOf).toArray();
        this.defaultedPlaces = IntStream.range(0, bound.columns().size())
                .filter(i -> bound.columns().get(i).forNull() != null)
                .toArray();
        this.varyingPlaces = Arrays.stream(defaultedPlaces)
                .filter(i -> bound.columns().get(i).nullVaries()
                        && isValue(table.columns().get(i)))
                .toArray();
        this.naturalKey = bound.naturalKey();
        this.keyIsFree = table.parent() == null
                ? table.isRoot()
                : !table.key().containsAll(table.parent().columns());
    }

    /** The place of its rows in a row set. */
    public int index() {
        return index;
    }

    public String name() {
        return bound.table().name();
    }

    public BoundTable bound() {
        return bound;
    }

    public @Nullable TargetTable parent() {
        return parent;
    }

    /** The table at the top of its parents. That of a shared table is itself. */
    public TargetTable root() {
        return parent == null ? this : parent.root();
    }

    public Table layout() {
        return bound.table();
    }

    public boolean isShared() {
        return layout().isShared();
    }

    /** Whether documents may insert or update its rows. */
    public boolean takesRows() {
        Sharing sharing = layout().sharing();
        return sharing == null || sharing.inserts() || sharing.updates();
    }

    /** Whether it has a unique index that holds neither its key, its id, nor the link to its parent. */
    public boolean hasOtherUniqueKey() {
        StoredTable stored = bound.stored();
        Link link = layout().parent();
        return stored.indexes().stream()
                .anyMatch(index -> index.unique()
                        && Stream.of(
                                        layout().key(),
                                        layout().identity(),
                                        link == null ? layout().key() : link.columns())
                                .noneMatch(columns -> index.columns().containsAll(stored.spell(columns))));
    }

    List<StoredColumn> naturalKey() {
        return naturalKey;
    }

    /** The contract's columns of its key. */
    List<Column> keyColumns() {
        return layout().key().stream().map(layout()::column).toList();
    }

    /** The columns that refer to the parent. */
    List<StoredColumn> link() {
        return bound.columns(Objects.requireNonNull(bound.table().parent()).columns());
    }

    public boolean linkIsIndexed() {
        return bound.stored().hasIndexOn(link().stream().map(StoredColumn::name).toList());
    }

    /**
     * Whether its key does not include its parent's key. Only then can a row change its parent, or belong to another
     * document than its key suggests. True for a root table, and false for a shared one, whose rows belong to no
     * document.
     */
    public boolean keyIsFree() {
        return keyIsFree;
    }

    public Row keyOf(Row row) {
        @Nullable Object[] key = new Object[keyPlaces.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = row.get(keyPlaces[i]);
        }
        return new Row(key);
    }

    public String spellKey(Row row) {
        return Objects.requireNonNull(Keys.spellIfWhole(keyOf(row)));
    }

    /** Whether a foreign key keeps its rows from outliving their parent. */
    public boolean linkIsEnforced() {
        StoredTable.Name above = Objects.requireNonNull(parent).bound().stored().name();
        return bound.stored().references().stream().anyMatch(key -> key.table().equals(above));
    }

    /** Whether it is the document's to change: no key, no id and no audit column. */
    boolean isValue(Column column) {
        return column.audit() == null
                && !layout().key().contains(column.name())
                && !column.name().equals(layout().id());
    }

    /** Whether a clock, a sequence or the like can stand in for one of its values. */
    public boolean hasVaryingDefault() {
        return varyingPlaces.length > 0;
    }

    /** Whether one does so in this row. */
    public boolean takesVaryingDefault(Row row) {
        return Arrays.stream(varyingPlaces).anyMatch(place -> row.get(place) == null);
    }

    /** Whether a row has a null that the column's default must stand in for, which a bulk load cannot do. */
    boolean needsDefault(List<Row> rows) {
        return Arrays.stream(defaultedPlaces).anyMatch(place -> rows.stream().anyMatch(row -> row.get(place) == null));
    }
}
