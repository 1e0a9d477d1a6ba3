package dev.xshred.database.sqlserver;

import dev.xshred.database.Fault;
import dev.xshred.database.SetupException;
import dev.xshred.database.catalog.CatalogQuery;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.catalog.Trigger;
import dev.xshred.database.dialect.Alterations;
import dev.xshred.database.dialect.BoundTable;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.Statements;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetDialect;
import dev.xshred.database.dialect.Trials;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.Spelling;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL Server as a target, for one connection. */
public class SqlServerTarget implements TargetDialect {

    static final int LOCK_TIMEOUT_MILLIS = 30_000;

    /**
     * A server's user options may have changed any of these. XACT_ABORT makes every error undo the whole transaction;
     * without ANSI_WARNINGS an overflow becomes a null; filtered indexes need the other ANSI settings; fencing needs
     * row counts. The timeout turns a long wait for a lock into a logged retry.
     */
    private static final String SESSION = """
            SET XACT_ABORT ON; SET NOCOUNT OFF; SET ANSI_WARNINGS ON; SET ARITHABORT ON; SET ANSI_NULLS ON;
            SET ANSI_PADDING ON; SET CONCAT_NULL_YIELDS_NULL ON; SET QUOTED_IDENTIFIER ON; SET NUMERIC_ROUNDABORT OFF;
            SET ANSI_NULL_DFLT_ON ON; SET LOCK_TIMEOUT\s""" + LOCK_TIMEOUT_MILLIS;

    private static final int LOCK_TIMED_OUT = 1222;

    /** A property holds 7,500 bytes, and a character may take four. */
    private static final int LONGEST_COMMENT = 1_875;

    private final Dialect dialect;

    protected SqlServerTarget(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public String typeName(ColumnType type, Use use) {
        return SqlServerTypes.name(type, use);
    }

    /** The statement must be alone in its batch. */
    @Override
    public String createSchema(String schema) {
        return "IF NOT EXISTS (SELECT 1 FROM sys.schemas WHERE QUOTENAME(name) = " + text(schema) + ") "
                + alone("CREATE SCHEMA " + schema);
    }

    @Override
    public String generatedId() {
        return "bigint IDENTITY(1,1) NOT NULL";
    }

    @Override
    public String comment(@Nullable String schema, String table, @Nullable String column, String text) {
        return description(schema, "TABLE", table, column, text);
    }

    /** The property that SQL Server's tools show as the description. */
    static String description(
            @Nullable String schema, String kind, String table, @Nullable String column, String text) {
        String words = text.codePointCount(0, text.length()) > LONGEST_COMMENT
                ? Fitting.truncate(text, LONGEST_COMMENT)
                : text;
        // An argument cannot be an expression, which a literal with a backslash at the end of a line is.
        return alone("DECLARE @schema sysname = " + (schema == null ? "SCHEMA_NAME()" : text(schema))
                + ", @words nvarchar(3750) = " + text(words)
                + "; EXEC sp_addextendedproperty 'MS_Description', @words, 'SCHEMA', @schema, '" + kind + "', "
                + text(table)
                + (column == null ? "" : ", 'COLUMN', " + text(column)));
    }

    @Override
    public List<Trigger> triggers(Connection connection, List<StoredTable> tables) throws SQLException {
        return new SqlServerCatalog(connection, dialect).triggers(tables);
    }

    @Override
    public String addColumn(String table, String definition) {
        return "ALTER TABLE " + table + " ADD " + definition;
    }

    @Override
    public String retyping(String type, StoredColumn real) {
        return type + collate(real) + (real.nullable() ? " NULL" : " NOT NULL");
    }

    /** Without VIEW DEFINITION, defaults and other tables' foreign keys are hidden. */
    @Override
    public List<String> baseGrants(Collection<String> schemas, String login) {
        return schemas.stream()
                .map(schema ->
                        "GRANT VIEW DEFINITION ON SCHEMA::" + dialect.quote(schema) + " TO " + dialect.quote(login))
                .toList();
    }

    /** The right to alter a schema shows its definitions too. */
    @Override
    public boolean hasBaseGrants(Connection connection, String schema) throws SQLException {
        String lacking = """
                SELECT 1 FROM sys.schemas WHERE name = ?
                AND HAS_PERMS_BY_NAME(QUOTENAME(name), 'SCHEMA', 'VIEW DEFINITION') = 0
                AND HAS_PERMS_BY_NAME(QUOTENAME(name), 'SCHEMA', 'ALTER') = 0""";
        return new CatalogQuery(connection).list(lacking, row -> true, schema).isEmpty();
    }

    @Override
    public List<String> extraPrivileges(List<StoredColumn> mapped) {
        List<String> privileges = new ArrayList<>();
        if (hasIdentity(mapped)) {
            privileges.add("ALTER");
        }
        if (mapped.stream().anyMatch(column -> column.forNull() != null)) {
            privileges.add(SqlServerCatalog.VIEW_DEFINITION);
        }
        return privileges;
    }

    @Override
    public Alterations alterations(TargetConnection database) {
        return new SqlServerAlterations(database, new SqlServerAttachments(database));
    }

    @Override
    public String defaultSchema(Connection connection) throws SQLException {
        String schema = new SqlServerCatalog(connection, dialect).defaultSchema();
        if (schema == null) {
            throw new SetupException("the login has no default schema in this database; set target.schema");
        }
        return schema;
    }

    @Override
    public boolean hasSchema(Connection connection, String schema) throws SQLException {
        return new SqlServerCatalog(connection, dialect).hasSchema(schema);
    }

    @Override
    public List<StoredTable> tables(Connection connection, String schema, List<String> names) throws SQLException {
        return new SqlServerCatalog(connection, dialect).tables(schema, names);
    }

    @Override
    public String typesStamp(Connection connection, List<StoredTable> tables) throws SQLException {
        return new SqlServerCatalog(connection, dialect).typesStamp(tables);
    }

    @Override
    public void lock(Statement statement, long name, Lock how) throws SQLException {
        // Reading a table opens the transaction that owns the lock. BEGIN would open two, of which commit ends one.
        String sql = """
                DECLARE @result int;
                SELECT @result = COUNT(*) FROM sys.schemas;
                EXEC @result = sp_getapplock 'xshred %s', '%s', 'Transaction';
                SELECT @result""".formatted(name, how == Lock.SHARED ? "Shared" : "Exclusive");
        try (ResultSet result = statement.executeQuery(sql)) {
            if (!result.next() || result.getInt(1) < 0) {
                throw new SQLException("another xshred still holds a lock", null, LOCK_TIMED_OUT);
            }
        }
    }

    @Override
    public String byteLength(String binary) {
        return "DATALENGTH(" + binary + ")";
    }

    @Override
    public List<String> dropColumns(String table, List<String> columns, String index) {

        return Stream.concat(
                        Stream.of("DROP INDEX IF EXISTS " + index + " ON " + table),
                        columns.stream().map(column -> "ALTER TABLE " + table + " DROP COLUMN " + column))
                .toList();
    }

    @Override
    public void prepare(Connection connection) throws SQLException {
        Statements.execute(connection, List.of(SESSION));
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }

    @Override
    public boolean survives(SQLException error) {
        return dialect.classify(error) == Fault.BAD_DOCUMENT;
    }

    @Override
    public void copy(Connection connection, String table, List<StoredColumn> columns, List<Row> rows)
            throws SQLException {
        new BulkCopy(connection, this).copy(table, columns, rows);
    }

    /** Whether bulk copy stores the values of this column as they are sent. */
    protected boolean copiesIntact(StoredColumn column) {
        return true;
    }

    /** The columns' names as the driver will look for them. */
    protected List<String> namesForCopy(Connection connection, String table, List<StoredColumn> columns)
            throws SQLException {
        return columns.stream().map(StoredColumn::name).toList();
    }

    @Override
    public void lookUp(
            Connection connection,
            List<StoredColumn> columns,
            List<Row> keys,
            UnaryOperator<String> statement,
            RowReader reader)
            throws SQLException {
        new ValueList(columns).run(connection, keys, statement, reader);
    }

    /**
     * UPDLOCK reads the last committed row even under read-committed snapshot. The loop takes locks in the order of the
     * keys, and only on their rows.
     */
    @Override
    public String selectLocked(String columns, String keys, String table, String alias, String condition) {
        return "SELECT " + columns + " FROM " + keys + " INNER LOOP JOIN " + table + " " + alias
                + " WITH (UPDLOCK, ROWLOCK) ON " + condition;
    }

    /** SQL Server keeps statistics up to date by itself. */
    @Override
    public String joinByIndex(Join kind, String table, String alias, String columns, String condition) {
        return kind + " JOIN " + table + " " + alias + " ON " + condition;
    }

    @Override
    public String matchesAnyKey(String table, String keys, UnaryOperator<String> matches) {
        return "EXISTS (SELECT 1 FROM " + keys + " WHERE " + matches.apply(table) + ")";
    }

    @Override
    public String bytesOf(String value, StoredColumn column) {
        return "DATALENGTH(" + value + ")";
    }

    @Override
    public @Nullable Object read(ResultSet row, int index, StoredColumn column) throws SQLException {
        return SqlServerTypes.read(row, index, column);
    }

    /** A text is not cast, which would cut it to the column's length. */
    @Override
    public String literal(Object value, StoredColumn column) {
        if (value instanceof byte[] bytes) {
            return "0x" + HexFormat.of().formatHex(bytes);
        }
        if (column.knownType().kind() == Kind.TEXT) {
            return text(Spelling.of(value));
        }
        String spelled = value instanceof Boolean flag ? (flag ? "1" : "0") : Spelling.of(value);
        return "CAST(" + text(spelled) + " AS " + column.sqlType() + ")";
    }

    /** T-SQL drops a backslash together with a line break after it, so the literal is split there. */
    public static String text(String value) {
        return "N'" + value.replace("'", "''").replaceAll("\\\\(?=[\r\n])", "\\\\' + N'") + "'";
    }

    @Override
    public String differs(String left, String right, StoredColumn column) {
        String unequal = switch (column.knownType().kind()) {
            // The full stop makes trailing spaces count.
            case TEXT, XML -> exact(left, column) + " <> " + exact(right, column);
            // Equality ignores trailing zero bytes, and an instant's offset.
            case BINARY ->
                comparable(left, column) + " <> " + comparable(right, column) + " OR DATALENGTH(" + left
                        + ") <> DATALENGTH(" + right + ")";
            case TIMESTAMPTZ ->
                left + " <> " + right + " OR DATEPART(TZOFFSET, " + left + ") <> DATEPART(TZOFFSET, " + right + ")";
            default -> left + " <> " + right;
        };
        return "(" + unequal + " OR " + left + " IS NULL AND " + right + " IS NOT NULL OR " + left + " IS NOT NULL AND "
                + right + " IS NULL)";
    }

    /** No operator takes an image. */
    private static String comparable(String bytes, StoredColumn column) {
        return "CAST(" + bytes + " AS " + column.sqlType() + ")";
    }

    private static String exact(String value, StoredColumn column) {
        int length = column.knownType().precision();
        return "(CAST(" + value + " AS " + SqlServerTypes.nvarchar(length == 0 ? 0 : length + 1) + ") + N'.') COLLATE "
                + SqlServerTypes.EXACT;
    }

    @Override
    public List<String> insert(BoundTable table, String query) {
        return List.of(insertAlone(table.sql(), table.columns(), query));
    }

    /** IDENTITY_INSERT outlives a rollback, but not the batch of its own that it is set in. */
    String insertAlone(String table, List<StoredColumn> columns, String query) {
        String insert = insert(table, columns, query);
        return hasIdentity(table, columns) ? alone(insert) : insert;
    }

    /**
     * To check foreign keys for many rows, the server may scan the other table under shared locks, even with
     * READ_COMMITTED_SNAPSHOT. Writers that do so deadlock on each other's new rows. A loop locks only the rows it needs.
     */
    static final String BY_INDEX = " OPTION (LOOP JOIN)";

    /** For a statement with parameters, which has a batch of its own. Babelfish keeps the setting beyond such a batch. */
    String insert(String table, List<StoredColumn> columns, String query) {
        String insert = "INSERT INTO " + table + " " + names(columns) + " " + query + BY_INDEX;
        String set = "SET IDENTITY_INSERT " + table;
        return hasIdentity(table, columns) ? set + " ON; " + insert + "; " + set + " OFF" : insert;
    }

    /** A staging table has none, whatever its columns stand for. */
    private static boolean hasIdentity(String table, List<StoredColumn> columns) {
        return !table.startsWith("#") && hasIdentity(columns);
    }

    @Override
    public List<String> change(BoundTable table, String statement) {
        return List.of(statement + BY_INDEX);
    }

    @Override
    public String trialNumber() {
        return SqlServerTrials.NUMBER;
    }

    @Override
    public Map<Integer, SQLException> tryEach(Connection connection, Trials trials) throws SQLException {
        return SqlServerTrials.run(connection, trials);
    }

    @Override
    public String stageName(String name) {
        return "#" + name;
    }

    /** Without a collation of its own, a column would take tempdb's. */
    @Override
    public String createStage(String stage, List<StoredColumn> columns, List<List<StoredColumn>> keys) {
        StringJoiner parts = new StringJoiner(", ");
        for (StoredColumn column : columns) {
            parts.add(dialect.quote(column.name()) + " " + column.sqlType() + collate(column)
                    + (keys.stream().anyMatch(key -> key.contains(column)) ? " NOT NULL" : " NULL"));
        }
        for (int i = 0; i < keys.size(); i++) {
            parts.add((i == 0 ? "PRIMARY KEY " : "UNIQUE ") + names(keys.get(i)));
        }
        return "CREATE TABLE " + stage + " (" + parts + ")";
    }

    @Override
    public boolean commitDropsStages() {
        return false;
    }

    static String collate(StoredColumn column) {
        return column.collation() == null ? "" : " COLLATE " + column.collation();
    }

    private static boolean hasIdentity(List<StoredColumn> columns) {
        return columns.stream().anyMatch(column -> column.generation() == StoredColumn.Generation.IDENTITY);
    }

    public static String alone(String statements) {
        return "EXEC (" + text(statements) + ")";
    }

    private String names(List<StoredColumn> columns) {
        return columns.stream().map(column -> dialect.quote(column.name())).collect(Collectors.joining(", ", "(", ")"));
    }
}
