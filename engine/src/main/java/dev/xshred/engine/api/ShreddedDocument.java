package dev.xshred.engine.api;

import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.NamedValues;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.syntax.Nearest;
import java.util.List;
import java.util.Optional;

/** What one document gives: rows for every table, or a rejection with its reasons. */
public final class ShreddedDocument {
    private final Layout layout;
    private final RowSet rows;

    ShreddedDocument(Layout layout, RowSet rows) {
        this.layout = layout;
        this.rows = rows;
    }

    /** Whether it was rejected. It then has no rows at all, and {@link #findings} says why. */
    public boolean isRejected() {
        return rows instanceof RowSet.Rejected;
    }

    /** The root table's key as text, with {@code |} between its columns. Empty if it was rejected before that was read. */
    public Optional<String> key() {
        return Optional.ofNullable(rows.key());
    }

    /** The reasons for a rejection, or else the values that a lenient policy has changed. */
    public List<Finding> findings() {
        return rows.findings().stream()
                .map(found -> new Finding(
                        found.code(), found.table(), found.column(), found.path(), found.message(), found.value()))
                .toList();
    }

    /**
     * One table's rows, in document order.
     *
     * @throws IllegalStateException if the document is rejected, so that it is never taken for an empty one
     * @throws IllegalArgumentException if the contract has no such table
     */
    public List<TableRow> rows(String table) {
        List<String> names = layout.tables().stream().map(Table::name).toList();
        if (!names.contains(table)) {
            throw new IllegalArgumentException("the contract has no table " + table + Nearest.hint(table, names));
        }
        if (!(rows instanceof RowSet.Accepted accepted)) {
            throw new IllegalStateException(
                    "the document is rejected: " + rows.findings().get(0));
        }
        return accepted.tables().get(names.indexOf(table)).stream()
                .map(row -> new TableRow(NamedValues.of(layout, layout.table(table), row)))
                .toList();
    }
}
