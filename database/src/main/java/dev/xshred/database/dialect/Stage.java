package dev.xshred.database.dialect;

import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.rows.Row;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.ToIntBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The staging table of one table.
 *
 * <p>A row may refer to one that a statement just before it inserts, whose id nobody knows yet. So it is staged with
 * that row's number, and a second staging table gets the id of each number as soon as there is one.
 */
final class Stage {
    static final String ALIAS = "xshred_s";
    static final String IS_NEW = "xshred_new";
    static final String IS_RENEWED = "xshred_renewed";

    private static final String NUMBER = "xshred_row";
    private static final String ID = "xshred_id";

    private final TargetConnection database;
    private final Stages stages;
    private final TargetTable table;
    private final String name;
    private final boolean isNumbered;

    /** By the place of each column that is staged as a row's number: that row's table. */
    private final Map<Integer, TargetTable> links = new TreeMap<>();

    private final List<StoredColumn> columns;

    /** @param linksByNumber false for rows that have all their ids already */
    Stage(Stages stages, TargetTables tables, TargetTable table, boolean linksByNumber) {
        this.database = stages.database();
        this.stages = stages;
        this.table = table;
        this.isNumbered = linksByNumber && !table.layout().isShared() && tables.isReferredTo(table);
        this.columns = new ArrayList<>(table.bound().columns());
        for (int place = 0; linksByNumber && place < columns.size(); place++) {
            String refers = table.layout().columns().get(place).refers();
            if (refers != null && !tables.named(refers).layout().isShared()) {
                links.put(place, tables.named(refers));
                columns.set(place, plain(columns.get(place).name(), Kind.INT));
            }
        }
        if (table.keyIsFree()) {
            columns.add(plain(IS_NEW, Kind.SMALLINT));
        }
        if (table.hasVaryingDefault()) {
            columns.add(plain(IS_RENEWED, Kind.SMALLINT));
        }
        if (isNumbered) {
            columns.add(plain(NUMBER, Kind.INT));
        }
        this.name = (isNumbered || !links.isEmpty() ? "xshred_linked_" : "xshred_stage_") + table.index();
    }

    private StoredColumn plain(String column, Kind kind) {
        ColumnType type = ColumnType.of(kind);
        return StoredColumn.plain(column, database.target().typeName(type, TargetDialect.Use.VALUE), type);
    }

    /**
     * @param row with the ids of shared rows
     * @param isNew whether its free key was not in the table
     * @param isRenewed see {@link TableOperations.Share}
     * @param numbers gives the number of a table's row by its key
     */
    Row staged(Row row, boolean isNew, boolean isRenewed, int number, ToIntBiFunction<TargetTable, String> numbers) {
        if (columns.size() == row.size() && links.isEmpty()) {
            return row;
        }
        @Nullable Object[] values = new Object[columns.size()];
        Arrays.setAll(values, i -> i < row.size() ? row.get(i) : null);
        links.forEach((place, target) ->
                values[place] = row.get(place) instanceof String key ? (Object) numbers.applyAsInt(target, key) : null);
        int next = row.size();
        if (table.keyIsFree()) {
            values[next++] = (short) (isNew ? 1 : 0);
        }
        if (table.hasVaryingDefault()) {
            values[next] = (short) (isRenewed ? 1 : 0);
        }
        if (isNumbered) {
            values[values.length - 1] = number;
        }
        return new Row(values);
    }

    boolean isNumbered() {
        return isNumbered;
    }

    /** @param rows by trial, as {@link #staged} gives them */
    void fill(List<List<Row>> rows) throws SQLException {
        stages.fill(
                name,
                columns,
                table.layout().key().stream()
                        .map(key -> columns.get(table.layout().indexOf(key)))
                        .toList(),
                rows);
    }

    /** Call before any statement that reads the rows which refer to this table's. */
    void forgetIds() throws SQLException {
        StoredColumn number = plain(NUMBER, Kind.INT);
        StoredColumn real = table.bound().identity().get(0);
        StoredColumn id = new StoredColumn(
                ID,
                real.sqlType(),
                real.type(),
                real.collation(),
                true,
                null,
                StoredColumn.Generation.NONE,
                real.narrowing());
        database.emptyStage(ids(table), List.of(number, id), List.of(List.of(number), List.of(id, number)));
    }

    /** What stands in a FROM clause for the staged rows, with the ids that are known by then. It needs an alias. */
    String rows() {
        if (links.isEmpty()) {
            return stages.rows(name);
        }
        StringJoiner values = new StringJoiner(", ");
        StringBuilder from = new StringBuilder(stages.rows(name) + " xshred_l");
        for (int place = 0; place < columns.size(); place++) {
            String column = database.name(columns.get(place));
            TargetTable target = links.get(place);
            String alias = "xshred_i" + place;
            values.add(target == null ? "xshred_l." + column : alias + "." + ID + " AS " + column);
            if (target != null) {
                from.append(" LEFT JOIN " + ids(target) + " " + alias + " ON " + alias + "." + NUMBER + " = xshred_l."
                        + column);
            }
        }
        return "(SELECT " + values + " FROM " + from + ")";
    }

    /** Notes the ids of the staged rows that the table has by now. */
    List<String> noteIds() {
        BoundTable bound = table.bound();
        return !isNumbered
                ? List.of()
                : List.of("INSERT INTO " + ids(table) + " (" + NUMBER + ", " + ID + ") SELECT " + ALIAS + "." + NUMBER
                        + ", "
                        + database.list("xshred_t.", bound.identity()) + " FROM " + rows() + " " + ALIAS
                        + database.join(
                                TargetDialect.Join.INNER,
                                bound,
                                bound.key(),
                                "xshred_t",
                                bound.identity(),
                                database.equal("xshred_t", bound.key(), ALIAS, bound.key()))
                        + " WHERE NOT EXISTS (SELECT 1 FROM " + ids(table) + " xshred_i WHERE xshred_i." + NUMBER
                        + " = " + ALIAS + "." + NUMBER + ")");
    }

    /** The numbers of all trials differ, so one table serves them all. */
    private String ids(TargetTable of) {
        return database.target().stageName("xshred_ids_" + of.index());
    }
}
