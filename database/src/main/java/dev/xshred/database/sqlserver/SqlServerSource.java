package dev.xshred.database.sqlserver;

import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.Lineage;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.dialect.OpenTransaction;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.SourceColumn.Kind;
import dev.xshred.database.dialect.SourceDialect;
import dev.xshred.database.dialect.Sql;
import dev.xshred.database.dialect.VersionIssuer;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** SQL Server as a source. */
final class SqlServerSource implements SourceDialect {
    // Explicit transactions, whether or not they have written; statements that commit by themselves; and whatever else
    // has written here, such as a distributed transaction that is in doubt. The sessions of every database count, since
    // one can take a time or a version before its transaction joins this one.
    // A job that waits, a backup, a live trace and a reader of a queue run for hours and issue no version.
    static final String OPEN_TRANSACTIONS = """
            SELECT t.transaction_id, MAX(s.session_id) AS session_id, MAX(s.login_name) AS login_name
            FROM (SELECT transaction_id, session_id FROM sys.dm_tran_session_transactions
                  UNION
                  SELECT transaction_id, session_id FROM sys.dm_exec_requests
                  WHERE transaction_id <> 0 AND command <> 'WAITFOR' AND command NOT LIKE 'BACKUP%') t
            JOIN sys.dm_exec_sessions s ON s.session_id = t.session_id
            WHERE s.is_user_process = 1 AND s.session_id <> @@SPID
                AND NOT EXISTS (SELECT 1 FROM sys.dm_exec_requests r WHERE r.session_id = s.session_id AND r.wait_type IN
                    ('XE_LIVE_TARGET_TVF', 'BROKER_RECEIVE_WAITFOR', 'TRACEWRITE', 'SP_SERVER_DIAGNOSTICS_SLEEP'))
            GROUP BY t.transaction_id
            UNION ALL
            SELECT transaction_id, NULL, NULL FROM sys.dm_tran_database_transactions
            WHERE database_id = DB_ID() AND database_transaction_type = 1
            ORDER BY transaction_id, session_id DESC""";

    private final Dialect dialect;

    SqlServerSource(Dialect dialect) {
        this.dialect = dialect;
    }

    // JDBC's metadata has neither a column's collation nor its table.
    @Override
    public List<SourceColumn> describe(Connection connection, String select) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            // Run first, because its errors say what is wrong and the procedure's may not.
            statement.executeQuery(select).close();
        }
        try (PreparedStatement statement =
                connection.prepareStatement("EXEC sp_describe_first_result_set ?, NULL, 1")) {
            statement.setNString(1, select);
            try (ResultSet result = statement.executeQuery()) {
                List<SourceColumn> columns = new ArrayList<>();
                while (result.next()) {
                    if (!result.getBoolean("is_hidden")) {
                        columns.add(column(result));
                    }
                }
                return columns;
            }
        }
    }

    private SourceColumn column(ResultSet described) throws SQLException {
        String declared = Objects.requireNonNullElse(described.getString("system_type_name"), "user-defined");
        String type = declared.replaceFirst("\\(.*", "");
        String table = described.getString("source_table");
        SourceColumn.Base base = table == null
                ? null
                : new SourceColumn.Base(
                        dialect.qualify(described.getString("source_schema"), table),
                        described.getString("source_column"));
        return new SourceColumn(
                described.getString("name"),
                kindOf(type),
                type,
                described.getInt("scale"),
                described.getBoolean("is_nullable"),
                parameter(type, described),
                base);
    }

    private static Kind kindOf(String type) {
        return switch (type) {
            case "char", "varchar", "text", "nchar", "nvarchar", "ntext", "xml" -> Kind.TEXT;
            case "binary", "varbinary", "image" -> Kind.BINARY;
            case "tinyint", "smallint", "int", "bigint", "decimal", "numeric", "money", "smallmoney" -> Kind.EXACT;
            case "real" -> Kind.REAL;
            case "float" -> Kind.DOUBLE;
            case "bit" -> Kind.BOOLEAN;
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "smalldatetime", "datetime", "datetime2" -> Kind.TIMESTAMP;
            case "datetimeoffset" -> Kind.TIMESTAMPTZ;
            case "timestamp", "rowversion" -> Kind.ROWVERSION;
            default -> Kind.OTHER;
        };
    }

    // A parameter of another type would convert the column instead, which can change its order (varchar and nvarchar
    // sort a hyphen differently) and its value (a datetime's .003 is .0033333), and so skip or repeat rows.
    private static String parameter(String type, ResultSet described) throws SQLException {
        int scale = described.getInt("scale");
        return switch (type) {
            case "char", "varchar" -> "CAST(? COLLATE " + described.getString("collation_name") + " AS varchar(8000))";
            case "decimal", "numeric" -> "CAST(? AS decimal(" + described.getInt("precision") + "," + scale + "))";
            case "time", "datetime2", "datetimeoffset" -> "CAST(? AS " + type + "(" + scale + "))";
            // Read straight into these two, a date depends on the login's language.
            case "smalldatetime", "datetime" -> "CAST(CAST(? AS datetime2) AS " + type + ")";
            case "timestamp", "rowversion" -> "CAST(? AS binary(8))";
            case "tinyint",
                    "smallint",
                    "int",
                    "bigint",
                    "money",
                    "smallmoney",
                    "real",
                    "float",
                    "bit",
                    "date",
                    "uniqueidentifier" -> "CAST(? AS " + type + ")";
            default -> "?";
        };
    }

    @Override
    public String first(int rows, String columns, String fromWhereOrderBy) {
        return "SELECT TOP (" + rows + ") " + columns + " " + fromWhereOrderBy;
    }

    // T-SQL cannot compare rows. In this form each alternative is one range of an index.
    @Override
    public Sql after(List<Sql.Value> values, Function<SourceColumn, String> reference) {
        List<Sql> alternatives = new ArrayList<>();
        List<Sql> equal = new ArrayList<>();
        for (Sql.Value value : values) {
            List<Sql> conditions = new ArrayList<>(equal);
            conditions.add(Sql.compare(reference.apply(value.column()), ">", value));
            alternatives.add(Sql.join("AND", conditions));
            equal.add(Sql.compare(reference.apply(value.column()), "=", value));
        }
        return Sql.join("OR", alternatives);
    }

    @Override
    public String hash(List<SourceColumn> key, Function<SourceColumn, String> reference) {
        return key.stream().map(reference).collect(Collectors.joining(", ", "CHECKSUM(", ")"));
    }

    @Override
    public void bind(PreparedStatement statement, int index, String value) throws SQLException {
        statement.setNString(index, value);
    }

    @Override
    public DocumentSql document(SourceColumn column, String reference) {
        boolean utf16 = column.type().startsWith("n") || column.type().equals("xml");
        String type = column.kind() == Kind.BINARY ? "varbinary" : utf16 ? "nvarchar" : "varchar";
        return new DocumentSql(
                "CAST(" + reference + " AS " + type + "(max))",
                "CAST(DATALENGTH(" + reference + ") AS bigint)",
                utf16 ? 2 : 1);
    }

    @Override
    public Instant now(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT SYSUTCDATETIME()")) {
            result.next();
            return result.getObject(1, LocalDateTime.class).toInstant(ZoneOffset.UTC);
        }
    }

    @Override
    public Duration tick(SourceColumn column) {
        return switch (column.type()) {
            case "smalldatetime" -> Duration.ofMinutes(1);
            case "datetime" -> Duration.ofMillis(4);
            default -> SourceDialect.super.tick(column);
        };
    }

    // No start is given: the server keeps it in local time, which is ambiguous for an hour each year.
    @Override
    public List<OpenTransaction> openTransactions(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(OPEN_TRANSACTIONS)) {
            List<OpenTransaction> open = new ArrayList<>();
            while (result.next()) {
                String id = result.getString("transaction_id");
                String session = result.getString("session_id");
                String owner = session == null
                        ? ""
                        : " of session " + session + " (login " + result.getString("login_name") + ")";
                open.add(new OpenTransaction(id, false, null, "the transaction " + id + owner));
            }
            return open;
        }
    }

    @Override
    public RowVersions rowVersions(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT MIN_ACTIVE_ROWVERSION(), @@DBTS")) {
            result.next();
            return new RowVersions(
                    ByteBuffer.wrap(result.getBytes(1)).getLong(),
                    ByteBuffer.wrap(result.getBytes(2)).getLong());
        }
    }

    @Override
    public void requireSightOfWriters(Connection connection, Mode mode) throws SQLException {
        Sight.read(connection).require(mode, dialect);
    }

    @Override
    public VersionIssuer versionIssuer(Connection connection, SourceColumn.Base column) throws SQLException {
        return SqlServerVersions.versions(connection, column);
    }

    @Override
    public Lineage lineage(Connection connection, SourceColumn.@Nullable Base column) throws SQLException {
        return SqlServerVersions.lineage(connection, column);
    }
}
