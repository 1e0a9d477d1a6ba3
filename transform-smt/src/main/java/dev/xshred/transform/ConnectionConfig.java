package dev.xshred.transform;

import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** The settings by which both connectors reach their database. */
public final class ConnectionConfig {
    public static final String URL = "connection.url";
    public static final String USER = "connection.user";
    public static final String PASSWORD = "connection.password";

    /** Ends a message about a connection that failed. */
    public static final String REMEDY = "Check " + URL + ", " + USER + " and " + PASSWORD + ".";

    // A worker passes an unresolved ${provider:...} reference through unchanged, and the database would report only a
    // failed login.
    private static final ConfigDef.Validator RESOLVED = ConfigDef.LambdaValidator.with(
            (name, value) -> {
                String text = value instanceof Password secret ? secret.value() : String.valueOf(value);
                if (ConfigTransformer.DEFAULT_PATTERN.matcher(text).find()) {
                    throw new ConfigException(
                            name
                                    + ": the worker cannot resolve this reference; it lacks the config provider, or the variable, file or key");
                }
            },
            () -> "");

    public interface Maker<T> {
        T make(String url, @Nullable String user, @Nullable String password);
    }

    private ConnectionConfig() {}

    public static ConfigDef define(ConfigDef definition) {
        return definition
                // The worker logs a connector's settings, and a URL may hold a password.
                .define(
                        URL,
                        ConfigDef.Type.PASSWORD,
                        ConfigDef.NO_DEFAULT_VALUE,
                        RESOLVED,
                        Importance.HIGH,
                        "The JDBC URL of a PostgreSQL or SQL Server database.")
                .define(USER, ConfigDef.Type.STRING, null, RESOLVED, Importance.HIGH, "The login.")
                .define(
                        PASSWORD,
                        ConfigDef.Type.PASSWORD,
                        null,
                        RESOLVED,
                        Importance.HIGH,
                        "Its password. Give a config provider's reference, since Connect's REST API returns settings in clear.");
    }

    public static <T> T read(AbstractConfig config, Maker<T> maker) {
        String user = config.getString(USER);
        Password password = config.getPassword(PASSWORD);
        // A form that is left blank sends an empty string.
        return maker.make(
                config.getPassword(URL).value(),
                user == null || user.isEmpty() ? null : user,
                password == null ? null : password.value());
    }
}
