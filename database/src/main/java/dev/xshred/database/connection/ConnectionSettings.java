package dev.xshred.database.connection;

import dev.xshred.database.SetupException;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Where a database is, and who logs in. */
public record ConnectionSettings(
        String url, @Nullable String user, @Nullable String password) {
    private static final String UNKNOWN = "a URL of no supported database";

    /** @throws SetupException if the URL is not that of a supported database */
    public Dialect dialect() {
        return Dialects.forUrl(url);
    }

    /**
     * A new connection, in auto-commit mode. {@code DriverManager} is not used because it cannot see a driver in a
     * plugin's class loader.
     *
     * @throws SetupException if the URL is malformed
     */
    public Connection open() throws SQLException {
        Dialect dialect = dialect();
        new JdbcUrl(dialect, url).requireWellFormed();
        if (user != null && JdbcUrl.runsTogether(user)) {
            throw new SetupException(
                    "the user's name seems to hold a password or another setting; give each separately");
        }
        return dialect.driver().connect(url, properties(dialect));
    }

    public TargetConnection openTarget() throws SQLException {
        return TargetConnection.over(open(), dialect());
    }

    /**
     * Identifies the database without connecting: the server, the database name and any schema. The result holds no
     * password, and does not depend on the URL's other properties.
     *
     * @throws SetupException if the URL is malformed
     */
    public String database() {
        Dialect dialect = dialect();
        JdbcUrl parts = new JdbcUrl(dialect, url);
        try {
            parts.requireWellFormed();
            return dialect.name() + "://" + dialect.database(url, properties(dialect));
        } catch (SQLException e) {
            throw parts.malformed();
        }
    }

    private Properties properties(Dialect dialect) {
        Properties login = new Properties();
        dialect.driverProperties().forEach(login::setProperty);
        if (user != null) {
            login.setProperty("user", user);
        }
        if (password != null) {
            login.setProperty("password", password);
        }
        return login;
    }

    /** The URL without its secrets, or whatever may be one. */
    public String maskedUrl() {
        return Dialects.find(url)
                .map(dialect -> new JdbcUrl(dialect, url).masked())
                .orElse(UNKNOWN);
    }

    /** The address alone. Every property of the URL is left out, since any of them may be a secret. */
    @Override
    public String toString() {
        return Dialects.find(url)
                .map(dialect -> new JdbcUrl(dialect, url).address())
                .orElse(UNKNOWN);
    }
}
