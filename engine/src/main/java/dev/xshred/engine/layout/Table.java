package dev.xshred.engine.layout;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that a contract fills.
 *
 * @param columns in the order of a row's values: first those inherited from the parent, then the table's own
 * @param parent null for a root table, and for a shared one
 * @param enclosing in a recursive table, the link to the enclosing row of the same table. That row comes earlier in a
 *     row set; an outermost row has null in the link's own columns
 * @param shiftingKey whether the key rests on a position, its own or an ancestor's, that the contract does not declare
 *     stable, so that a key may stand for another element in a document's next version
 * @param id a column that the database generates, and that links hold in place of the key. It is not among the columns
 * @param sharing null unless the table belongs to no document
 * @param skipsTaken whether a row whose key another document has is left out, instead of rejecting its document
 */
public record Table(
        String name,
        List<Column> columns,
        List<String> key,
        @Nullable Link parent,
        @Nullable Link enclosing,
        @Nullable FixedNames fixedNames,
        boolean shiftingKey,
        @Nullable String id,
        @Nullable Sharing sharing,
        boolean skipsTaken,
        @Nullable String description) {

    /** One with nothing but columns, a key and perhaps a parent. */
    public Table(String name, List<Column> columns, List<String> key, @Nullable Link parent) {
        this(name, columns, key, parent, null, null, false, null, null, false, null);
    }

    public Table with(List<Column> others) {
        return new Table(
                name,
                List.copyOf(others),
                key,
                parent,
                enclosing,
                fixedNames,
                shiftingKey,
                id,
                sharing,
                skipsTaken,
                description);
    }

    public boolean isRoot() {
        return parent == null && sharing == null;
    }

    public boolean isShared() {
        return sharing != null;
    }

    /** Whether its rows hold the ids of the rows that enclose them. */
    public boolean nestsById() {
        return enclosing != null && id != null;
    }

    /** The columns whose values a link to one of its rows holds. */
    public List<String> identity() {
        return id == null ? key : List.of(id);
    }

    /** The index of a column's value in a row. */
    public int indexOf(String column) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equals(column)) {
                return i;
            }
        }
        throw new IllegalArgumentException("table " + name + " has no column " + column);
    }

    public Column column(String column) {
        return columns.get(indexOf(column));
    }

    /** Whether it has a column of this name, in any case of letters. */
    public boolean fills(String column) {
        return columns.stream().anyMatch(own -> own.name().equalsIgnoreCase(column));
    }
}
