package dev.xshred.database.source;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.SourceDialect;
import dev.xshred.database.dialect.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Base64;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * The poller's connection, opened when needed. It stays in auto-commit mode: each statement sees what was committed
 * before it, and no transaction of ours holds up the database's clean-up or another poller.
 */
final class SourceConnection implements AutoCloseable {
    /** Reads a whole result. */
    interface Reader<T> {
        T read(ResultSet result) throws SQLException;
    }

    private final ConnectionSettings settings;
    private final SourceDialect dialect;
    private final Duration timeout;
    private @Nullable Connection connection;

    SourceConnection(ConnectionSettings settings, Duration timeout) {
        this.settings = settings;
        this.dialect = settings.dialect().source();
        this.timeout = timeout;
    }

    SourceDialect dialect() {
        return dialect;
    }

    Connection connection() throws SQLException {
        if (connection == null) {
            connection = settings.open();
            // For a server that has vanished, and so cannot honour a statement's timeout.
            connection.setNetworkTimeout(Runnable::run, (int) Math.min(Integer.MAX_VALUE, timeout.toMillis() * 2));
        }
        return connection;
    }

    <T> T query(Sql sql, Reader<T> reader) throws SQLException {
        try (PreparedStatement statement = connection().prepareStatement(sql.text())) {
            statement.setQueryTimeout((int) Math.max(1, timeout.toSeconds()));
            int index = 1;
            for (Sql.Value value : sql.values()) {
                bind(statement, index++, value);
            }
            try (ResultSet result = statement.executeQuery()) {
                return reader.read(result);
            }
        }
    }

    private void bind(PreparedStatement statement, int index, Sql.Value value) throws SQLException {
        switch (value.column().kind()) {
            case BINARY -> statement.setBytes(index, Base64.getDecoder().decode(value.text()));
            case ROWVERSION ->
                statement.setBytes(index, HexFormat.of().parseHex(value.text().substring(2)));
            default -> dialect.bind(statement, index, value.text());
        }
    }

    /** The next use connects again. */
    @Override
    public void close() throws SQLException {
        Connection open = connection;
        connection = null;
        if (open != null) {
            open.close();
        }
    }
}
