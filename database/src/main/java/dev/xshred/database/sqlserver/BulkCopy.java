package dev.xshred.database.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.Statements;
import dev.xshred.engine.rows.Row;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Inserts rows by the way that suits their number and their table.
 *
 * <ul>
 *   <li>A few go in one INSERT. Under the simple and bulk-logged recovery models, each bulk copy takes new extents of 64
 *       KB and leaves the rest of them unused.
 *   <li>Many go straight into a table that has no foreign key, no trigger and no default that would replace a null.
 *   <li>Any others are copied into a temporary table and inserted from there, since only an INSERT takes {@link
 *       SqlServerTarget#BY_INDEX}.
 * </ul>
 */
record BulkCopy(Connection connection, SqlServerTarget target) {
    static final int MANY_ROWS = 2_000;

    private static final String DETOUR = "#xshred_detour";
    private static final String GUARDS = """
            SELECT 1 FROM sys.foreign_key_columns WHERE parent_object_id = OBJECT_ID(?)
            UNION ALL SELECT 1 FROM sys.triggers WHERE parent_id = OBJECT_ID(?)""";

    /** Every flag is off unless it is set. */
    static SQLServerBulkCopyOptions options(int rows) throws SQLException {
        SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
        options.setCheckConstraints(true);
        options.setFireTriggers(true);
        options.setKeepIdentity(true);
        // Only then does the driver tell the server how many rows to plan for.
        options.setBatchSize(rows);
        // A large batch may take long. A wait for a lock is bounded by the session's own timeout.
        options.setBulkCopyTimeout(0);
        return options;
    }

    void copy(String table, List<StoredColumn> columns, List<Row> rows) throws SQLException {
        if (new ValueList(columns).slotsFor(rows.size()) >= rows.size()) {
            insert(table, columns, rows);
        } else if (table.startsWith("#")
                || (rows.size() >= MANY_ROWS && !hasNullOverDefault(columns, rows) && !isGuarded(table))) {
            send(table, columns, rows);
        } else {
            Statements.execute(connection, List.of(target.createStage(DETOUR, columns, List.of())));
            send(DETOUR, columns, rows);
            Statements.execute(
                    connection,
                    List.of(target.insertAlone(table, columns, "SELECT * FROM " + DETOUR), "DROP TABLE " + DETOUR));
        }
    }

    private void insert(String table, List<StoredColumn> columns, List<Row> rows) throws SQLException {
        String values =
                IntStream.range(0, columns.size()).mapToObj(i -> "k" + i).collect(Collectors.joining(", "));
        new ValueList(columns)
                .run(
                        connection,
                        rows,
                        given -> target.insert(table, columns, "SELECT " + values + " FROM " + given),
                        row -> {});
    }

    private boolean isGuarded(String table) throws SQLException {
        return !new CatalogQuery(connection)
                .list(GUARDS, row -> true, table, table)
                .isEmpty();
    }

    private static boolean hasNullOverDefault(List<StoredColumn> columns, List<Row> rows) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).fallback() != null)
                .anyMatch(i -> rows.stream().anyMatch(row -> row.get(i) == null));
    }

    /** A row with a value that bulk copy would change is inserted. */
    private void send(String table, List<StoredColumn> columns, List<Row> rows) throws SQLException {
        boolean copies = columns.stream().allMatch(target::copiesIntact);
        List<Row> intact = new ArrayList<>(rows.size());
        List<Row> others = new ArrayList<>();
        rows.forEach(row -> (copies && travelsIntact(row) ? intact : others).add(row));
        if (!others.isEmpty()) {
            insert(table, columns, others);
        }
        if (intact.isEmpty()) {
            return;
        }
        List<String> names = target.namesForCopy(connection, table, columns);
        try (SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
            copy.setBulkCopyOptions(options(intact.size()));
            copy.setDestinationTableName(table);
            for (int i = 0; i < names.size(); i++) {
                copy.addColumnMapping(i + 1, names.get(i));
            }
            copy.writeToServer(new BulkRows(columns, intact));
        }
    }

    private static boolean travelsIntact(Row row) {
        return IntStream.range(0, row.size()).allMatch(i -> BulkRows.travelsIntact(row.get(i)));
    }
}
