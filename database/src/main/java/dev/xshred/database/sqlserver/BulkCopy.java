package dev.xshred.database.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerBulkCopy;
import com.microsoft.sqlserver.jdbc.SQLServerBulkCopyOptions;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.Statements;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.rows.Row;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Loads rows by bulk copy. Where that would change a value, they take a detour through a temporary table, in which the
 * value is a text.
 *
 * @param babelfish whether the server is Babelfish, whose bulk copy has faults of its own
 */
record BulkCopy(Connection connection, TargetDialect target, Dialect dialect, boolean babelfish) {
    private static final String DETOUR = "#xshred_detour";
    private static final int LONGEST_SPELLING = 40;

    private static final String GUARDS = """
            SELECT 1 FROM sys.foreign_key_columns WHERE parent_object_id = OBJECT_ID(?)
            UNION ALL SELECT 1 FROM sys.triggers WHERE parent_id = OBJECT_ID(?)""";

    /** Every flag is off unless it is set. */
    static SQLServerBulkCopyOptions options() throws SQLException {
        SQLServerBulkCopyOptions options = new SQLServerBulkCopyOptions();
        options.setCheckConstraints(true);
        options.setFireTriggers(true);
        options.setKeepNulls(true);
        options.setKeepIdentity(true);
        // A large batch may take long. A wait for a lock is bounded by the session's own time-out.
        options.setBulkCopyTimeout(0);
        return options;
    }

    void copy(String table, List<StoredColumn> columns, List<Row> rows) throws SQLException {
        List<StoredColumn> sent = new ArrayList<>(columns);
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            StoredColumn column = columns.get(i);
            if (travelsIntact(column, i, rows)) {
                values.add(dialect.quote(column.name()));
            } else {
                ColumnType text = ColumnType.text(
                        Math.max(LONGEST_SPELLING, column.knownType().precision()));
                sent.set(i, StoredColumn.plain(column.name(), target.typeName(text, TargetDialect.Use.VALUE), text));
                values.add("CAST(" + dialect.quote(column.name()) + " AS " + column.sqlType() + ")");
            }
        }
        if (sent.equals(columns) && !(babelfish && (hasNullOverDefault(columns, rows) || isGuarded(table)))) {
            send(table, columns, rows);
            return;
        }
        Statements.execute(connection, List.of(target.createStage(DETOUR, sent, List.of())));
        send(DETOUR, sent, rows);
        Statements.execute(connection, target.insert(table, columns, "SELECT " + values + " FROM " + DETOUR));
        Statements.execute(connection, List.of("DROP TABLE " + DETOUR));
    }

    private boolean travelsIntact(StoredColumn column, int place, List<Row> rows) {
        return switch (column.knownType().kind()) {
            case DATE, TIMESTAMP, TIMESTAMPTZ -> rows.stream().allMatch(row -> BulkRows.travelsIntact(row.get(place)));
            // The driver sends it as text, which Babelfish would store unconverted.
            case UUID -> !babelfish;
            // Nor would it pad a text.
            case TEXT -> !babelfish || !List.of("char", "nchar").contains(SqlServerTypes.base(column));
            default -> true;
        };
    }

    /** Babelfish's bulk copy neither checks foreign keys nor fires triggers. */
    private boolean isGuarded(String table) throws SQLException {
        return !new CatalogQuery(connection)
                .list(GUARDS, row -> true, table, table)
                .isEmpty();
    }

    private static boolean hasNullOverDefault(List<StoredColumn> columns, List<Row> rows) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).nullable() && columns.get(i).fallback() != null)
                .anyMatch(i -> rows.stream().anyMatch(row -> row.get(i) == null));
    }

    private void send(String table, List<StoredColumn> columns, List<Row> rows) throws SQLException {
        SQLServerBulkCopyOptions options = options();
        List<String> names = columns.stream().map(StoredColumn::name).toList();
        if (babelfish) {
            // It would also keep the columns that are not sent from their defaults.
            options.setKeepNulls(false);
            names = asQueried(table, names);
        }
        try (SQLServerBulkCopy copy = new SQLServerBulkCopy(connection)) {
            copy.setBulkCopyOptions(options);
            copy.setDestinationTableName(table);
            for (int i = 0; i < names.size(); i++) {
                copy.addColumnMapping(i + 1, names.get(i));
            }
            copy.writeToServer(new BulkRows(columns, rows));
        }
    }

    /** Babelfish's catalog has names in lower case, and the driver looks for those that a query gives. */
    private List<String> asQueried(String table, List<String> names) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
            List<String> queried = new ArrayList<>();
            for (String name : names) {
                queried.add(none.getMetaData().getColumnName(none.findColumn(name)));
            }
            return queried;
        }
    }
}
