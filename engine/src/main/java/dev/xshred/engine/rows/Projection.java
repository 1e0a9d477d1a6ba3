package dev.xshred.engine.rows;

import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries a document's rows from one layout to another, by the names of tables and columns. The rest is empty or null. */
public final class Projection {
    private static final int ABSENT = -1;

    /** @param columns for each column, its place in that table's rows; null if the rows serve as they are */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and never handed out.
    private record Places(int table, int @Nullable [] columns) {}

    private final List<Places> places;

    public Projection(Layout from, Layout to) {
        List<String> tables = from.tables().stream().map(Table::name).toList();
        this.places = to.tables().stream()
                .map(table -> {
                    int index = tables.indexOf(table.name());
                    List<String> given =
                            index == ABSENT ? names(table) : names(from.tables().get(index));
                    return new Places(
                            index,
                            given.equals(names(table))
                                    ? null
                                    : names(table).stream()
                                            .mapToInt(given::indexOf)
                                            .toArray());
                })
                .toList();
    }

    public List<List<Row>> apply(List<List<Row>> tables) {
        List<List<Row>> projected = new ArrayList<>(places.size());
        for (Places source : places) {
            List<Row> rows = source.table() == ABSENT ? List.of() : tables.get(source.table());
            int[] columns = source.columns();
            projected.add(
                    columns == null
                            ? rows
                            : rows.stream().map(row -> project(row, columns)).toList());
        }
        return projected;
    }

    private static Row project(Row row, int[] columns) {
        @Nullable Object[] values = new Object[columns.length];
        Arrays.setAll(values, i -> columns[i] == ABSENT ? null : row.get(columns[i]));
        return new Row(values);
    }

    private static List<String> names(Table table) {
        return table.columns().stream().map(Column::name).toList();
    }
}
