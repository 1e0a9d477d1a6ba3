package dev.xshred.pipeline.login;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.pipeline.PipelineException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Rules about logins that hold wherever their parts were given. */
public final class Logins {
    public static final String TARGET_PASSWORD_VARIABLE = "XSHRED_TARGET_PASSWORD";

    private Logins() {}

    /** The same settings, once the server has let the login in. */
    public static ConnectionSettings tested(ConnectionSettings connection) {
        try {
            connection.open().close();
            return connection;
        } catch (SQLException e) {
            // No document has been sent yet, so the driver's own words can quote none.
            String reason = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new PipelineException("cannot log in to " + connection + ": " + reason, e);
        }
    }

    /** A source without a login of its own borrows the target's. The target's password goes to no other server. */
    public static ConnectionSettings ofSource(ConnectionSettings source, @Nullable ConnectionSettings target) {
        return source.user() == null && target != null && server(source).equals(server(target))
                ? new ConnectionSettings(
                        source.url(), target.user(), source.password() == null ? target.password() : source.password())
                : source;
    }

    /**
     * The host and port. If the URL's properties can override them, the whole URL, so that only an identical one
     * matches.
     */
    private static String server(ConnectionSettings connection) {
        String server = connection.toString().replaceFirst("(//[^/]*)/.*", "$1");
        boolean byProperties = connection
                .url()
                .matches("(?is).*[?;&]\\s*(serverName|server|instanceName|(PG)?host|(PG)?port|portNumber)\\s*=.*");
        return byProperties ? connection.url() : server;
    }
}
