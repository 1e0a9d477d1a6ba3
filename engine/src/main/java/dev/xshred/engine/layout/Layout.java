package dev.xshred.engine.layout;

import java.util.List;

/**
 * The tables of a contract, without the mapping: all that a writer needs to know.
 *
 * @param tables a root table first, and every parent before its children. Several contracts may have several roots
 */
public record Layout(List<Table> tables) {
    /** The root table of the first contract. */
    public Table root() {
        return tables.get(0);
    }

    public List<Table> roots() {
        return tables.stream().filter(Table::isRoot).toList();
    }

    public Table rootOf(Table table) {
        return table.parent() == null ? table : rootOf(table(table.parent().table()));
    }

    /** The index of a table's rows in a row set. */
    public int indexOf(String table) {
        for (int i = 0; i < tables.size(); i++) {
            if (tables.get(i).name().equals(table)) {
                return i;
            }
        }
        throw new IllegalArgumentException("the contract has no table " + table);
    }

    public Table table(String table) {
        return tables.get(indexOf(table));
    }
}
