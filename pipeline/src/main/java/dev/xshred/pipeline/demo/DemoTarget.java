package dev.xshred.pipeline.demo;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.pipeline.Passwords;
import dev.xshred.pipeline.login.Logins;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The database that gets the demo's tables. Its secrets reach the worker through the environment, since anyone on
 * this machine can read a connector's settings.
 */
public record DemoTarget(ConnectionSettings database) {
    private static final String URL_VARIABLE = "XSHRED_TARGET_URL";

    Map<String, String> sinkSettings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("connection.url", Passwords.occurIn(database.url()) ? reference(URL_VARIABLE) : database.url());
        if (database.user() != null) {
            settings.put("connection.user", database.user());
        }
        if (database.password() != null) {
            settings.put("connection.password", reference(Logins.TARGET_PASSWORD_VARIABLE));
        }
        return settings;
    }

    public Map<String, String> workerEnvironment() {
        String password = database.password();
        return password == null
                ? Map.of(URL_VARIABLE, database.url())
                : Map.of(URL_VARIABLE, database.url(), Logins.TARGET_PASSWORD_VARIABLE, password);
    }

    private static String reference(String variable) {
        return "${env:" + variable + "}";
    }
}
