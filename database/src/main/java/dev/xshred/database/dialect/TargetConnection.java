package dev.xshred.database.dialect;

import dev.xshred.database.Side;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.engine.layout.FixedNames;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One connection to the target, with its dialect and its staging tables. It is not in auto-commit mode. */
public final class TargetConnection implements AutoCloseable {
    private static final int ROWS_IN_MEMORY = 2_000;

    private final Connection connection;
    private final Dialect dialect;
    private final TargetDialect target;
    private final Set<String> stages = new HashSet<>();
    private final Set<String> uncommittedStages = new HashSet<>();
    private final Set<String> filledStages = new HashSet<>();

    private TargetConnection(Connection connection, Dialect dialect, TargetDialect target) {
        this.connection = connection;
        this.dialect = dialect;
        this.target = target;
    }

    /** Takes a new connection over. */
    public static TargetConnection over(Connection connection, Dialect dialect) throws SQLException {
        try {
            TargetDialect target = dialect.target(connection);
            target.prepare(connection);
            connection.setAutoCommit(false);
            return new TargetConnection(connection, dialect, target);
        } catch (SQLException | RuntimeException e) {
            abort(connection);
            throw e;
        }
    }

    public Connection jdbc() {
        return connection;
    }

    public Dialect dialect() {
        return dialect;
    }

    public TargetDialect target() {
        return target;
    }

    /** @param schema null for the login's default */
    public StoredSchema inspect(@Nullable String schema, List<Table> wanted) throws SQLException {
        return inspect(schema, wanted, Side.LIVE, table -> false);
    }

    /** A contract's tables. Every side has the same shared ones. */
    public StoredSchema inspect(TargetSettings settings, Layout layout) throws SQLException {
        return inspect(settings.schema(), layout.tables(), settings.side(), table -> !table.isShared());
    }

    /** @param isOwn whether the side has a table of its own for this one */
    public StoredSchema inspect(@Nullable String schema, List<Table> wanted, Side side, Predicate<Table> isOwn)
            throws SQLException {
        String name = schema == null ? target.defaultSchema(connection) : schema;
        List<StoredTable> tables = target.tables(
                connection,
                name,
                wanted.stream()
                        .map(table -> isOwn.test(table) ? side.name(table.name()) : table.name())
                        .toList());
        return new StoredSchema(
                name,
                !tables.isEmpty() || target.hasSchema(connection, name),
                tables,
                side,
                wanted.stream().filter(isOwn).map(Table::name).collect(Collectors.toSet()));
    }

    /** Runs statements in order, in as few round trips as the driver can. */
    public void execute(List<String> statements) throws SQLException {
        Statements.execute(connection, statements);
    }

    /** See {@link TargetDialect#lock}. */
    public void lock(long name, TargetDialect.Lock how) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            target.lock(statement, name, how);
        }
    }

    /** @return the number of rows changed */
    public int update(String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            return statement.executeUpdate();
        }
    }

    /** @param limit the most rows to read, or 0 for all */
    public void query(String sql, int limit, TargetDialect.RowReader reader, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            statement.setMaxRows(limit);
            statement.setFetchSize(ROWS_IN_MEMORY);
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    reader.read(rows);
                }
            }
        }
    }

    /** Whether the SELECT finds a row. */
    public boolean exists(String select, Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare("SELECT 1 WHERE EXISTS (" + select + ")", parameters);
                ResultSet rows = statement.executeQuery()) {
            return rows.next();
        }
    }

    private PreparedStatement prepare(String sql, Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }

    /** See {@link TargetDialect#lookUp}. */
    public void lookUp(
            List<StoredColumn> columns, List<Row> keys, UnaryOperator<String> statement, TargetDialect.RowReader reader)
            throws SQLException {
        if (!keys.isEmpty()) {
            target.lookUp(connection, columns, keys, statement, reader);
        }
    }

    /** Deletes the rows of a ledger's table that have one of the keys in these columns. */
    public void delete(BoundTable table, List<StoredColumn> by, List<Row> keys) throws SQLException {
        lookUp(
                by,
                keys,
                given -> "DELETE FROM " + table.sql() + " WHERE "
                        + target.matchesAnyKey(table.sql(), given, alias -> equalKeys(alias, by)),
                row -> {});
    }

    public void copy(String table, List<StoredColumn> columns, List<Row> rows) throws SQLException {
        if (!rows.isEmpty()) {
            target.copy(connection, table, columns, rows);
        }
    }

    /** Makes a staging table hold just these rows. It is created on first use. */
    public void stage(String stage, List<StoredColumn> columns, List<StoredColumn> key, List<Row> rows)
            throws SQLException {
        clear(stage, columns, List.of(key));
        if (!rows.isEmpty()) {
            filledStages.add(stage);
            copy(stage, columns, rows);
        }
    }

    /** As {@link #stage}, for one that statements will fill. */
    void emptyStage(String stage, List<StoredColumn> columns, List<List<StoredColumn>> keys) throws SQLException {
        clear(stage, columns, keys);
        filledStages.add(stage);
    }

    private void clear(String stage, List<StoredColumn> columns, List<List<StoredColumn>> keys) throws SQLException {
        if (stages.add(stage)) {
            uncommittedStages.add(stage);
            execute(List.of(target.createStage(stage, columns, keys)));
        } else if (filledStages.contains(stage)) {
            execute(List.of("DELETE FROM " + stage));
        }
    }

    /** Opens a transaction with the settings that writing needs. */
    public void begin() throws SQLException {
        execute(target.begin());
    }

    /** Commits, and goes on in a new transaction. */
    public void commit() throws SQLException {
        end(true);
        begin();
    }

    /** Rolls back, and goes on in a new transaction. */
    public void rollback() throws SQLException {
        end(false);
        begin();
    }

    /** Leaves no transaction open. */
    public void end(boolean commits) throws SQLException {
        if (commits) {
            connection.commit();
        } else {
            connection.rollback();
            stages.removeAll(uncommittedStages);
        }
        uncommittedStages.clear();
        if (target.commitDropsStages()) {
            stages.clear();
            filledStages.clear();
        }
    }

    /** The values of these columns, which a result has side by side from the given place on. */
    public Row read(ResultSet found, int first, List<StoredColumn> columns) throws SQLException {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = target.read(found, first + i, columns.get(i));
        }
        return new Row(values);
    }

    /** The columns' quoted names, each after the prefix, with commas between. */
    public String list(String prefix, List<StoredColumn> columns) {
        return columns.stream().map(column -> prefix + name(column)).collect(Collectors.joining(", "));
    }

    public String name(StoredColumn column) {
        return dialect.quote(column.name());
    }

    /** The condition that two lists of columns are equal, pair by pair. */
    public String equal(String left, List<StoredColumn> ofLeft, String right, List<StoredColumn> ofRight) {
        return IntStream.range(0, ofLeft.size())
                .mapToObj(i -> left + "." + name(ofLeft.get(i)) + " = " + right + "." + name(ofRight.get(i)))
                .collect(Collectors.joining(" AND "));
    }

    /** The condition that columns equal the keys of a {@link #lookUp}. */
    public String equalKeys(String alias, List<StoredColumn> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> alias + "." + name(columns.get(i)) + " = " + TargetDialect.KEYS + ".k" + i)
                .collect(Collectors.joining(" AND "));
    }

    /**
     * A join that goes through an index, if there is one.
     *
     * @param by the table's columns in the condition
     * @param read all that the rest of the statement reads of it
     */
    String join(
            TargetDialect.Join kind,
            BoundTable joined,
            List<StoredColumn> by,
            String alias,
            List<StoredColumn> read,
            String condition) {
        return joined.stored().hasIndexOn(by.stream().map(StoredColumn::name).toList())
                ? " " + target.joinByIndex(kind, joined.sql(), alias, list("", read), condition)
                : " " + kind + " JOIN " + joined.sql() + " " + alias + " ON " + condition;
    }

    /** The keys of a {@link #lookUp}, joined to the rows of a ledger's table that have them in these columns. */
    public String joinKeys(String keys, BoundTable table, String alias, List<StoredColumn> by) {
        return keys + " " + target.joinByIndex(TargetDialect.Join.INNER, table.sql(), alias, "*", equalKeys(alias, by));
    }

    /** Adds to a condition that the row has a name which the contract can write. Empty if it can write any. */
    public String andHasFixedName(BoundTable of, String alias) {
        FixedNames names = of.table().fixedNames();
        if (names == null) {
            return "";
        }
        List<StoredColumn> columns = of.columns(names.columns());
        StringJoiner any = new StringJoiner(" OR ", " AND (", ")").setEmptyValue(" AND 1 = 0");
        for (List<Object> name : names.values()) {
            any.add(IntStream.range(0, columns.size())
                    .mapToObj(i ->
                            alias + "." + name(columns.get(i)) + " = " + target.literal(name.get(i), columns.get(i)))
                    .collect(Collectors.joining(" AND ")));
        }
        return any.toString();
    }

    /** Drops the connection, even from another thread and in mid-statement. What is not committed is lost. */
    @Override
    public void close() {
        abort(connection);
    }

    private static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            // Nothing is left to undo: the server rolls back when the socket closes.
        }
    }
}
