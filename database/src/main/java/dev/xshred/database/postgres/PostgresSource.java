package dev.xshred.database.postgres;

import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.InvalidSource;
import dev.xshred.database.dialect.Lineage;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.dialect.OpenTransaction;
import dev.xshred.database.dialect.SourceColumn;
import dev.xshred.database.dialect.SourceColumn.Kind;
import dev.xshred.database.dialect.SourceDialect;
import dev.xshred.database.dialect.Sql;
import dev.xshred.database.dialect.VersionIssuer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGResultSetMetaData;

/** PostgreSQL as a source. */
final class PostgresSource implements SourceDialect {
    // pg_current_snapshot() is not used because it omits a transaction that has drawn a version but not yet written.
    // Between the transactions of one message there is no xact_start, yet the next one's now() is the message's.
    private static final String RUNNING = """
            SELECT pid, usename, LEAST(xact_start, query_start) AS start
            FROM pg_catalog.pg_stat_activity
            WHERE datname = current_database() AND pid <> pg_backend_pid()
              AND (xact_start IS NOT NULL OR (state = 'active' AND query_start IS NOT NULL))
              AND backend_type NOT IN ('autovacuum worker', 'parallel worker', 'walsender')
              AND pid NOT IN (SELECT pid FROM pg_catalog.pg_stat_progress_vacuum)
            ORDER BY start""";

    private static final String PREPARED =
            "SELECT transaction, gid FROM pg_catalog.pg_prepared_xacts WHERE database = current_database()";

    private static final String SIGHT = """
            SELECT pg_is_in_recovery(), current_setting('track_activities')::boolean,
                   pg_has_role('pg_read_all_stats', 'USAGE'), quote_ident(current_user)""";

    private final Dialect dialect;

    /** Once it is refused it is not asked for again, which would fill the server's log. */
    private boolean tellsHistory = true;

    PostgresSource(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public List<SourceColumn> describe(Connection connection, String select) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(select);
                ResultSet result = statement.executeQuery()) {
            ResultSetMetaData meta = result.getMetaData();
            List<SourceColumn> columns = new ArrayList<>();
            for (int i = 1; i <= meta.getColumnCount(); i++) {
                String type = meta.getColumnTypeName(i);
                boolean nullable = meta.isNullable(i) != ResultSetMetaData.columnNoNulls;
                SourceColumn.Base base = base(meta.unwrap(PGResultSetMetaData.class), i);
                columns.add(new SourceColumn(
                        meta.getColumnLabel(i), kindOf(type), type, meta.getScale(i), nullable, "?", base));
            }
            return columns;
        }
    }

    private SourceColumn.@Nullable Base base(PGResultSetMetaData meta, int column) throws SQLException {
        String table = meta.getBaseTableName(column);
        return table.isEmpty()
                ? null
                : new SourceColumn.Base(
                        dialect.qualify(meta.getBaseSchemaName(column), table), meta.getBaseColumnName(column));
    }

    private static Kind kindOf(String type) {
        return switch (type) {
            case "text", "varchar", "bpchar", "citext", "xml" -> Kind.TEXT;
            case "bytea" -> Kind.BINARY;
            case "int2", "int4", "int8", "smallserial", "serial", "bigserial", "numeric" -> Kind.EXACT;
            case "float4" -> Kind.REAL;
            case "float8" -> Kind.DOUBLE;
            case "bool" -> Kind.BOOLEAN;
            case "date" -> Kind.DATE;
            case "time" -> Kind.TIME;
            case "timestamp" -> Kind.TIMESTAMP;
            case "timestamptz" -> Kind.TIMESTAMPTZ;
            default -> Kind.OTHER;
        };
    }

    @Override
    public String first(int rows, String columns, String fromWhereOrderBy) {
        return "SELECT " + columns + " " + fromWhereOrderBy + " LIMIT " + rows;
    }

    // A comparison of rows seeks straight into an index, however many rows share the first value.
    @Override
    public Sql after(List<Sql.Value> values, Function<SourceColumn, String> reference) {
        String columns = values.stream().map(Sql.Value::column).map(reference).collect(Collectors.joining(", "));
        return new Sql(
                "(" + columns + ") > (" + String.join(", ", Collections.nCopies(values.size(), "?")) + ")", values);
    }

    @Override
    public String hash(List<SourceColumn> key, Function<SourceColumn, String> reference) {
        // As text, a timestamptz would follow the zone of whichever worker runs the task.
        return key.stream()
                .map(column ->
                        reference.apply(column) + (column.kind() == Kind.TIMESTAMPTZ ? " AT TIME ZONE 'UTC'" : ""))
                .collect(Collectors.joining(", ", "hashtext(concat_ws('|', ", "))"));
    }

    // Without a type, the value takes that of its column.
    @Override
    public void bind(PreparedStatement statement, int index, String value) throws SQLException {
        statement.setObject(index, value, Types.OTHER);
    }

    // The length of a large value is stored beside it, so measuring does not read it.
    @Override
    public DocumentSql document(SourceColumn column, String reference) {
        String content = column.kind() == Kind.BINARY ? reference : reference + "::text";
        return new DocumentSql(content, "octet_length(" + content + ")::bigint", 1);
    }

    @Override
    public Instant now(Connection connection) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT clock_timestamp()");
                ResultSet result = statement.executeQuery()) {
            result.next();
            return result.getObject(1, OffsetDateTime.class).toInstant();
        }
    }

    // In this order, a transaction that is prepared between the two statements is in one of them.
    @Override
    public List<OpenTransaction> openTransactions(Connection connection) throws SQLException {
        // Checked each time, since a revoked grant would silently shorten the list.
        requireSightOfWriters(connection, Mode.INCREMENTING);
        List<OpenTransaction> open = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement(RUNNING);
                ResultSet result = statement.executeQuery()) {
            while (result.next()) {
                int pid = result.getInt("pid");
                Instant start = result.getObject("start", OffsetDateTime.class).toInstant();
                String description = "the transaction of process " + pid + " (user " + result.getString("usename")
                        + ", begun " + start + ")";
                open.add(new OpenTransaction(pid + "@" + start, false, start, description));
            }
        }
        try (PreparedStatement statement = connection.prepareStatement(PREPARED);
                ResultSet result = statement.executeQuery()) {
            while (result.next()) {
                String description = "the prepared transaction '" + result.getString("gid") + "'";
                open.add(new OpenTransaction(result.getString("transaction"), true, null, description));
            }
        }
        return open;
    }

    @Override
    public void requireSightOfWriters(Connection connection, Mode mode) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(SIGHT);
                ResultSet result = statement.executeQuery()) {
            result.next();
            if (result.getBoolean(1)) {
                throw new InvalidSource(
                        Mode.SETTING,
                        "a standby cannot see the primary's open transactions; connect to the primary, or use mode full");
            }
            if (!result.getBoolean(2)) {
                throw new InvalidSource(Mode.SETTING, "the server hides open transactions; set track_activities = on");
            }
            if (!result.getBoolean(3)) {
                throw new InvalidSource(
                        Mode.SETTING,
                        "the login cannot see other users' open transactions, so it could miss their rows; run: GRANT"
                                + " pg_read_all_stats TO " + result.getString(4));
            }
        }
    }

    @Override
    public VersionIssuer versionIssuer(Connection connection, SourceColumn.Base column) throws SQLException {
        return PostgresVersions.versions(connection, column);
    }

    @Override
    public Lineage lineage(Connection connection, SourceColumn.@Nullable Base column) throws SQLException {
        String history = tellsHistory ? PostgresVersions.history(connection) : null;
        tellsHistory = history != null;
        return PostgresVersions.lineage(connection, column, history);
    }
}
