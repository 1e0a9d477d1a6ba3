package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A set of staging tables. Those for {@link Trials} number their rows, and a statement sees only the rows of the trial
 * that is running, so the same statements serve a whole batch and one document.
 */
record Stages(TargetConnection database, boolean numbered) {
    private static final String TRIAL = "xshred_trial_no";

    static Stages of(TargetConnection database) {
        return new Stages(database, false);
    }

    static Stages ofTrials(TargetConnection database) {
        return new Stages(database, true);
    }

    /** What stands in a FROM clause for the staged rows. It needs an alias. */
    String rows(String name) {
        return numbered
                ? "(SELECT * FROM " + table(name) + " WHERE " + TRIAL + " = "
                        + database.target().trialNumber() + ")"
                : table(name);
    }

    /** @param rows by trial */
    void fill(String name, List<StoredColumn> columns, List<StoredColumn> key, List<List<Row>> rows)
            throws SQLException {
        if (!numbered) {
            database.stage(table(name), columns, key, rows.get(0));
            return;
        }
        ColumnType type = ColumnType.of(ColumnType.Kind.INT);
        StoredColumn number =
                StoredColumn.plain(TRIAL, database.target().typeName(type, TargetDialect.Use.VALUE), type);
        List<Row> all = new ArrayList<>();
        for (int trial = 0; trial < rows.size(); trial++) {
            for (Row row : rows.get(trial)) {
                all.add(with(row, trial));
            }
        }
        database.stage(
                table(name),
                Stream.concat(columns.stream(), Stream.of(number)).toList(),
                Stream.concat(Stream.of(number), key.stream()).toList(),
                all);
    }

    private static Row with(Row row, Object last) {
        @Nullable Object[] values = new Object[row.size() + 1];
        Arrays.setAll(values, i -> i < row.size() ? row.get(i) : last);
        return new Row(values);
    }

    private String table(String name) {
        return database.target().stageName(numbered ? name + "_trials" : name);
    }
}
