package dev.xshred.database.connection;

import dev.xshred.database.SetupException;
import dev.xshred.database.dialect.Dialect;
import dev.xshred.database.dialect.TargetConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a database is, and who logs in. */
public record ConnectionSettings(
        String url, @Nullable String user, @Nullable String password) {
    private static final Pattern PROPERTIES = Pattern.compile("[?;].*", Pattern.DOTALL);
    private static final Pattern LOGIN_BEFORE_HOST = Pattern.compile("^[^?;/]*//[^=]*@");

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
        requireWellFormed(dialect);
        return dialect.driver().connect(url, properties(dialect));
    }

    public TargetConnection openTarget() throws SQLException {
        return TargetConnection.over(open(), dialect());
    }

    /**
     * Names the data that the URL leads to, without connecting: the server, the database and any schema. It holds no
     * password, and is the same whatever else the URL sets.
     *
     * @throws SetupException if the URL is malformed
     */
    public String database() {
        Dialect dialect = dialect();
        try {
            requireWellFormed(dialect);
            return dialect.name() + "://" + dialect.database(url, properties(dialect));
        } catch (SQLException e) {
            throw malformed();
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

    private void requireWellFormed(Dialect dialect) throws SQLException {
        // Checked here because a driver would take the login for a host name, and log it.
        if (LOGIN_BEFORE_HOST.matcher(url).find()) {
            throw new SetupException("a JDBC URL cannot hold user:password@; give the user and password separately");
        }
        // The bare address goes first, because a driver logs the whole of a URL whose address it cannot read.
        if (!dialect.driver().acceptsURL(toString()) || !dialect.driver().acceptsURL(url)) {
            throw malformed();
        }
    }

    private SetupException malformed() {
        return new SetupException("the connection URL " + this + " is malformed");
    }

    /** The address alone. Every property of the URL is left out, since any of them may be a secret. */
    @Override
    public String toString() {
        String withoutLogin = LOGIN_BEFORE_HOST.matcher(url).find()
                ? url.substring(0, url.indexOf("//") + 2) + url.substring(url.lastIndexOf('@') + 1)
                : url;
        return PROPERTIES.matcher(withoutLogin).replaceFirst("");
    }
}
