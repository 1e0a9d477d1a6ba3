package dev.xshred.database.postgres;

import dev.xshred.database.Fault;
import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.database.dialect.Alterations;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.dialect.Trials;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.rows.Row;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

final class PostgresTarget implements TargetDialect {
    private static final int ROWS_IN_MEMORY = 1_000;

    /**
     * Every statement of the loader goes from a few keys to their rows. Tables that grow quickly have stale statistics,
     * under which the planner would scan them whole for each batch, so only index plans are left enabled.
     */
    private static final List<String> SWITCHED_OFF = List.of(
            "enable_seqscan", "enable_hashjoin", "enable_mergejoin", "enable_bitmapscan", "enable_material", "jit");

    /**
     * A condition that restores the planner settings (null resets each) after its statement is planned and before any
     * trigger runs.
     */
    private static final String USUAL_PLANS = SWITCHED_OFF.stream()
            .map(name -> "set_config('" + name + "', NULL, true)")
            .collect(Collectors.joining(" || ", "(SELECT ", ") IS NOT NULL"));

    /**
     * Nothing outlives the transaction, after which a pooler may hand the session to another client. The timeout frees
     * the locks of a writer that hangs.
     */
    private static final List<String> BEGIN = Stream.concat(
                    Stream.of(
                            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED",
                            "SET LOCAL idle_in_transaction_session_timeout = '30s'"),
                    switchOff())
            .toList();

    private static final String EVICT = """
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE usename = current_user AND datname = current_database() AND pid <> pg_backend_pid() AND pid IN (
                SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 1
                AND (CAST(classid AS bigint) << 32 | CAST(objid AS bigint)) = ANY (%s))""";

    private final Dialect dialect;

    PostgresTarget(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public String typeName(ColumnType type, Use use) {
        return PostgresTypes.name(type) + (use == Use.EXACT_KEY ? " COLLATE \"C\"" : "");
    }

    @Override
    public String generatedId() {
        return "bigint GENERATED ALWAYS AS IDENTITY";
    }

    @Override
    public String comment(@Nullable String schema, String table, @Nullable String column, String text) {
        String name = dialect.qualify(schema, table);
        return "COMMENT ON " + (column == null ? "TABLE " + name : "COLUMN " + name + "." + dialect.quote(column))
                + " IS " + text(text);
    }

    @Override
    public String addColumn(String table, String definition) {
        return "ALTER TABLE " + table + " ADD COLUMN " + definition;
    }

    @Override
    public String withoutCheck(String addForeignKey) {
        return addForeignKey + " NOT VALID";
    }

    @Override
    public void check(Connection connection, StoredTable.Name table, StoredTable.ForeignKey key) throws SQLException {
        String name = dialect.qualify(table.schema(), table.table());
        for (String constraint : new PostgresCatalog(connection).unchecked(name, key.columns())) {
            run(
                    connection,
                    PostgresAlterations.WHOLE_TABLES + "; ALTER TABLE " + name + " VALIDATE CONSTRAINT "
                            + dialect.quote(constraint));
        }
    }

    @Override
    public String retyping(String type, StoredColumn real) {
        return "TYPE " + type + (real.collation() == null ? "" : " COLLATE " + real.collation());
    }

    @Override
    public List<String> baseGrants(Collection<String> schemas, String login) {
        List<String> grants = new ArrayList<>();
        schemas.forEach(
                schema -> grants.add("GRANT USAGE ON SCHEMA " + dialect.quote(schema) + " TO " + dialect.quote(login)));
        grants.add("DO "
                + text("BEGIN EXECUTE format($f$GRANT TEMPORARY ON DATABASE %I TO %I$f$, current_database(), "
                        + text(login) + "); END"));
        return grants;
    }

    @Override
    public Alterations alterations(TargetConnection database) {
        return new PostgresAlterations(database);
    }

    @Override
    public String defaultSchema(Connection connection) throws SQLException {
        String schema = connection.getSchema();
        if (schema == null) {
            throw new SetupException("no schema on the login's search path exists; set target.schema");
        }
        return schema;
    }

    /** A script that is printed without a database may name a schema that is there, such as public. */
    @Override
    public String createSchema(String schema) {
        return "CREATE SCHEMA IF NOT EXISTS " + schema;
    }

    @Override
    public boolean hasBaseGrants(Connection connection, String schema) throws SQLException {
        return new PostgresCatalog(connection).hasBaseGrants(schema);
    }

    @Override
    public boolean hasSchema(Connection connection, String schema) throws SQLException {
        return new PostgresCatalog(connection).hasSchema(schema);
    }

    @Override
    public List<StoredTable> tables(Connection connection, String schema, List<String> names) throws SQLException {
        return new PostgresCatalog(connection).tables(schema, names);
    }

    @Override
    public String typesStamp(Connection connection, List<StoredTable> tables) throws SQLException {
        return new PostgresCatalog(connection).typesStamp(qualified(tables));
    }

    @Override
    public List<Trigger> triggers(Connection connection, List<StoredTable> tables) throws SQLException {
        return new PostgresCatalog(connection).triggers(qualified(tables));
    }

    private List<String> qualified(List<StoredTable> tables) {
        return tables.stream()
                .map(table ->
                        dialect.qualify(table.name().schema(), table.name().table()))
                .toList();
    }

    @Override
    public void lock(Statement statement, long name, Lock how) throws SQLException {
        statement.execute("SELECT pg_advisory_xact_lock" + (how == Lock.SHARED ? "_shared(" : "(") + name + ")");
    }

    @Override
    public String byteLength(String binary) {
        return "octet_length(" + binary + ")";
    }

    /** The index goes with its columns. */
    @Override
    public List<String> dropColumns(String table, List<String> columns, String index) {
        return List.of("ALTER TABLE " + table + " DROP COLUMN " + String.join(", DROP COLUMN ", columns));
    }

    @Override
    public void prepare(Connection connection) throws SQLException {
        String encoding = connection.unwrap(PGConnection.class).getParameterStatus("server_encoding");
        if (!"UTF8".equals(encoding)) {
            throw new SetupException("the target database has the encoding " + encoding
                    + ", in which the ledger cannot hold every key; use a database with ENCODING 'UTF8'");
        }
    }

    @Override
    public List<String> begin() {
        return BEGIN;
    }

    private static Stream<String> switchOff() {
        return SWITCHED_OFF.stream().map(name -> "SET LOCAL " + name + " = off");
    }

    @Override
    public boolean survives(SQLException error) {
        return dialect.classify(error) == Fault.BAD_DOCUMENT;
    }

    @Override
    public void copy(Connection connection, String table, List<StoredColumn> columns, List<Row> rows)
            throws SQLException {
        String sql = "COPY " + table + " " + names(columns) + " FROM STDIN (FORMAT binary)";
        BinaryCopy.send(connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql), columns, rows);
    }

    @Override
    public void lookUp(
            Connection connection,
            List<StoredColumn> columns,
            List<Row> keys,
            UnaryOperator<String> statement,
            RowReader reader)
            throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(statement.apply(unnest(columns)))) {
            query.setFetchSize(ROWS_IN_MEMORY);
            for (int column = 0; column < columns.size(); column++) {
                String[] values = new String[keys.size()];
                for (int i = 0; i < values.length; i++) {
                    Object value = keys.get(i).get(column);
                    values[i] = value == null ? null : PostgresTypes.spell(value);
                }
                query.setArray(column + 1, connection.createArrayOf("text", values));
            }
            if (query.execute()) {
                try (ResultSet rows = query.getResultSet()) {
                    while (rows.next()) {
                        reader.read(rows);
                    }
                }
            }
        }
    }

    private static String unnest(List<StoredColumn> columns) {
        StringJoiner casts = new StringJoiner(", ");
        StringJoiner arrays = new StringJoiner(", ");
        StringJoiner names = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            casts.add("CAST(k" + i + " AS " + columns.get(i).sqlType() + ") AS k" + i);
            arrays.add("CAST(? AS text[])");
            names.add("k" + i);
        }
        return "(SELECT n - 1 AS n, " + casts + " FROM unnest(" + arrays + ") WITH ORDINALITY AS given(" + names
                + ", n)) " + KEYS;
    }

    @Override
    public String selectLocked(String columns, String keys, String table, String alias, String condition) {
        return "SELECT " + columns + " FROM " + keys + " CROSS JOIN LATERAL (SELECT * FROM " + table + " " + alias
                + " WHERE " + condition + " OFFSET 0 FOR UPDATE) " + alias;
    }

    /**
     * Until a table has been analysed, the planner thinks that each parent has a 200th of its rows. If that happened
     * before its first rows were committed, it thinks that the table is empty, and would compare all of it with each key.
     */
    @Override
    public String joinByIndex(Join kind, String table, String alias, String columns, String condition) {
        return kind + " JOIN LATERAL (SELECT " + columns + " FROM " + table + " " + alias + " WHERE " + condition
                + " OFFSET 0) " + alias + " ON true";
    }

    @Override
    public String matchesAnyKey(String table, String keys, UnaryOperator<String> matches) {
        return "ctid = ANY (ARRAY(SELECT xshred_m.ctid FROM " + keys + " "
                + joinByIndex(Join.INNER, table, "xshred_m", "ctid", matches.apply("xshred_m")) + "))";
    }

    @Override
    public String bytesOf(String value, StoredColumn column) {
        // Binary values come as hexadecimal digits.
        return column.knownType().kind() == Kind.BINARY
                ? "2 * octet_length(" + value + ")"
                : "octet_length(CAST(" + value + " AS text))";
    }

    @Override
    public @Nullable Object read(ResultSet row, int index, StoredColumn column) throws SQLException {
        Object value = PostgresTypes.read(row, index, column.knownType().kind());
        return value instanceof String ? column.narrowing().fit(value, Leniency.STRICT) : value;
    }

    @Override
    public String literal(Object value, StoredColumn column) {
        return "CAST(" + text(PostgresTypes.spell(value)) + " AS " + column.sqlType() + ")";
    }

    /** The E form means the same whatever standard_conforming_strings says. */
    static String text(String value) {
        return (value.contains("\\") ? "E'" : "'") + value.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    @Override
    public String differs(String left, String right, StoredColumn column) {
        return switch (column.knownType().kind()) {
            // xml has no equality, that of text may ignore case, and that of doubles the sign of zero.
            case TEXT, XML, DOUBLE ->
                "CAST(" + left + " AS text) COLLATE \"C\" IS DISTINCT FROM CAST(" + right + " AS text)";
            default -> left + " IS DISTINCT FROM " + right;
        };
    }

    @Override
    public List<String> insert(BoundTable table, String query) {
        String insert = "INSERT INTO " + table.sql() + " " + names(table.columns()) + " OVERRIDING SYSTEM VALUE ";
        return table.stored().traits().isGuarded()
                ? change(table, insert + "SELECT * FROM (" + query + ") xshred_rows WHERE true")
                : List.of(insert + query);
    }

    /** A trigger's own queries are planned as they would be for any other writer. */
    @Override
    public List<String> change(BoundTable table, String statement) {
        return table.stored().traits().isGuarded()
                ? Stream.concat(Stream.of(statement + " AND " + USUAL_PLANS), switchOff())
                        .toList()
                : List.of(statement);
    }

    @Override
    public void moveOn(Connection connection, StoredTable.Sequence sequence, long value) throws SQLException {
        long reached = Math.min(value, sequence.last());
        run(
                connection,
                "SELECT setval(" + text(sequence.sql()) + ", " + reached + ") FROM " + sequence.sql()
                        + " WHERE last_value <= " + reached);
    }

    @Override
    public String trialNumber() {
        return PostgresTrials.NUMBER;
    }

    @Override
    public Map<Integer, SQLException> tryEach(Connection connection, Trials trials) throws SQLException {
        return PostgresTrials.run(connection, trials, PostgresTarget::text);
    }

    @Override
    public void tag(Connection connection, List<Long> tags) throws SQLException {
        run(connection, "SELECT pg_advisory_xact_lock_shared(tag) FROM unnest(" + array(tags) + ") tag");
    }

    @Override
    public void evict(Connection connection, List<Long> tags) throws SQLException {
        run(connection, EVICT.formatted(array(tags)));
    }

    private static String array(List<Long> tags) {
        return "CAST(ARRAY" + tags + " AS bigint[])";
    }

    @Override
    public String stageName(String name) {
        return "pg_temp." + name;
    }

    @Override
    public String createStage(String stage, List<StoredColumn> columns, List<List<StoredColumn>> keys) {
        String definitions = columns.stream()
                .map(column -> dialect.quote(column.name()) + " " + column.sqlType()
                        + (column.collation() == null ? "" : " COLLATE " + column.collation()))
                .collect(Collectors.joining(", "));
        return "CREATE TEMPORARY TABLE " + stage + " (" + definitions + ", PRIMARY KEY "
                + keys.stream().map(this::names).collect(Collectors.joining(", UNIQUE ")) + ") ON COMMIT DROP";
    }

    @Override
    public boolean commitDropsStages() {
        return true;
    }

    private String names(List<StoredColumn> columns) {
        return columns.stream().map(column -> dialect.quote(column.name())).collect(Collectors.joining(", ", "(", ")"));
    }

    private static void run(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
