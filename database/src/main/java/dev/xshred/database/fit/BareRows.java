package dev.xshred.database.fit;

import dev.xshred.database.dialect.TargetTable;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.StoredValues;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Completes new rows of a shared table for which documents gave only the key. */
public final class BareRows {

    private BareRows() {}

    /** With the contract's constants and defaults, as far as the real columns hold them. Any other row stays as it is. */
    public static Row completed(TargetTable table, Row row) {
        Table layout = table.layout();
        Map<String, Object> defaults = Objects.requireNonNull(layout.sharing()).defaults();
        if (defaults.isEmpty() || !StoredValues.isBare(layout, row)) {
            return row;
        }
        Row whole = new Row(layout.columns().stream()
                .map(column -> defaults.get(column.name()))
                .toArray());
        Row fitted = new RowFitter(table.bound())
                .fit(List.of(whole), new RowFitter.Notes())
                .get(0);
        Row completed = row;
        for (String column : defaults.keySet()) {
            completed = completed.with(layout.indexOf(column), fitted.get(layout.indexOf(column)));
        }
        return completed;
    }
}
