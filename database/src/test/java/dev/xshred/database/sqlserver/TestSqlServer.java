package dev.xshred.database.sqlserver;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.xshred.database.TestDatabase;
import dev.xshred.database.connection.ConnectionSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives each test a fresh database on the server that {@code XSHRED_SQLSERVER_URL} names, whose login must be able to
 * create databases and logins, and end sessions. Without that variable, the test is reported as skipped.
 */
public final class TestSqlServer implements TestDatabase, BeforeEachCallback, AfterEachCallback {
    /** A system property of this name wins over the environment. */
    public static final String VARIABLE = "XSHRED_SQLSERVER_URL";

    private String name;
    private Connection connection;
    private boolean hasLogin;

    @Override
    public void beforeEach(ExtensionContext context) throws SQLException {
        assumeFalse(url() == null || url().isBlank(), VARIABLE + " is not set");
        name = "xshred_test_" + UUID.randomUUID().toString().substring(0, 8);
        onServer("CREATE DATABASE " + name);
        connection = settings().open();
    }

    @Override
    public void afterEach(ExtensionContext context) throws SQLException {
        if (connection != null) {
            connection.close();
            connection = null;
            // A session outlives its connection by a moment, and holds the database until then.
            await().pollDelay(Duration.ZERO)
                    .ignoreExceptionsInstanceOf(SQLException.class)
                    .untilAsserted(() -> onServer("DROP DATABASE " + name));
            if (hasLogin) {
                onServer("DROP LOGIN " + name);
            }
        }
    }

    private static String url() {
        return System.getProperty(VARIABLE, System.getenv(VARIABLE));
    }

    private static void onServer(String sql) throws SQLException {
        try (Connection server = new ConnectionSettings(url(), null, null).open();
                Statement statement = server.createStatement()) {
            statement.execute(sql);
        }
    }

    /** A login that may connect to the test's database, and nothing more. */
    public ConnectionSettings newLogin() {
        String password = "Xs-" + UUID.randomUUID();
        execute(
                "CREATE LOGIN " + name + " WITH PASSWORD = '" + password + "'",
                "CREATE USER " + name + " FOR LOGIN " + name);
        hasLogin = true;
        return new ConnectionSettings(settings().url(), name, password);
    }

    /** Babelfish speaks SQL Server's protocol and most of its language, on PostgreSQL. */
    public boolean isBabelfish() {
        return query("SELECT @@VERSION").get(0).contains("Babelfish");
    }

    /** Skips the test on Babelfish, naming what that lacks. */
    public void assumeServerHas(String feature) {
        assumeFalse(isBabelfish(), "Babelfish lacks " + feature);
    }

    @Override
    public ConnectionSettings settings() {
        return new ConnectionSettings(url() + ";databaseName=" + name, null, null);
    }

    @Override
    public String schema() {
        return "dbo";
    }

    @Override
    public Connection connection() {
        return connection;
    }
}
