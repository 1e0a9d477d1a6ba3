package dev.xshred.database.postgres;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Statements;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives each test a fresh schema on one PostgreSQL server, which all tests of the JVM share. Declare it as
 * {@code @RegisterExtension final TestPostgres database = new TestPostgres();}.
 *
 * <p>If {@code XSHRED_POSTGRES_ADDRESS} gives a HOST:PORT, such as a pooler's, each test gets a database there instead. That server must trust every login.
 */
public final class TestPostgres implements TestDatabase, BeforeEachCallback, AfterEachCallback {
    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    static final String ADDRESS_VARIABLE = "XSHRED_POSTGRES_ADDRESS";
    private static final String ADDRESS = System.getenv(ADDRESS_VARIABLE);

    private String schema;
    private Connection connection;

    /** Started on first use; it stops itself when the JVM exits. */
    private static final class Server {
        static final int PORT = start();

        private static int start() {
            try {
                return server().start().getPort();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    static EmbeddedPostgres.Builder server() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return EmbeddedPostgres.builder()
                    .setPort(free.getLocalPort())
                    .setServerConfig("listen_addresses", "127.0.0.1")
                    .setServerConfig("unix_socket_directories", "")
                    .setServerConfig("max_prepared_transactions", "10")
                    .setServerConfig("deadlock_timeout", "100ms")
                    .setLocaleConfig("locale", "C")
                    .setPGStartupWait(Duration.ofMinutes(1));
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) throws SQLException {
        schema = "test_" + SCHEMAS.incrementAndGet();
        if (ADDRESS != null) {
            schema += "_" + ProcessHandle.current().pid();
            // A pooler passes no search path on from the URL.
            try (Connection server =
                    new ConnectionSettings("jdbc:postgresql://" + ADDRESS + "/postgres", "postgres", null).open()) {
                Statements.execute(server, List.of("CREATE DATABASE " + schema));
                Statements.execute(server, List.of("ALTER DATABASE " + schema + " SET search_path = " + schema));
            }
        }
        connection = settings().open();
        execute("CREATE SCHEMA " + schema);
    }

    @Override
    public void afterEach(ExtensionContext context) throws SQLException {
        connection.close();
    }

    @Override
    public ConnectionSettings settings() {
        return settingsFor("postgres");
    }

    /** The server trusts every login, so a role that a test has created needs no password. */
    public ConnectionSettings settingsFor(String user) {
        return new ConnectionSettings(
                "jdbc:postgresql://"
                        + (ADDRESS != null
                                ? ADDRESS + "/" + schema
                                : "127.0.0.1:" + Server.PORT + "/postgres?currentSchema=" + schema),
                user,
                null);
    }

    @Override
    public String schema() {
        return schema;
    }

    @Override
    public Connection connection() {
        return connection;
    }
}
