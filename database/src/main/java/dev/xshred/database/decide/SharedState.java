package dev.xshred.database.decide;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.fit.References;
import dev.xshred.database.ledger.SharedStamps;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What the shared tables have of the rows that some documents refer to.
 *
 * @param rows by each spelling of its key that the database holds equal
 * @param stamps by the table's own spelling, for the tables that documents update
 * @param defaults see {@link RowComparison}
 */
public record SharedState(
        Map<FreeKey, Row> rows, Map<FreeKey, SharedStamps.Stamp> stamps, Map<StoredColumn, Object> defaults) {
    /** The document with the keys of its shared rows as their tables spell them. The same object if they are already. */
    public Content.Rows respell(Content.Rows document, TargetTables tables) {
        List<List<Row>> changed = null;
        for (TargetTable table : tables.shared()) {
            List<Row> given = document.tables().get(table.index());
            List<Row> respelled = given.stream().map(row -> respell(table, row)).toList();
            if (!respelled.equals(given)) {
                changed = changed == null ? new ArrayList<>(document.tables()) : changed;
                changed.set(table.index(), respelled);
            }
        }
        return changed == null
                ? document
                : document.with(References.follow(tables, document.tables(), changed), tables);
    }

    private Row respell(TargetTable table, Row row) {
        FreeKey key = FreeKey.of(table, row);
        Row stored = rows.get(key);
        if (stored == null || table.spellKey(stored).equals(key.spelling())) {
            return row;
        }
        Row respelled = row;
        for (String column : table.layout().key()) {
            int place = table.layout().indexOf(column);
            respelled = respelled.with(place, stored.get(place));
        }
        return respelled;
    }
}
