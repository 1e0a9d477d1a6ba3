package dev.xshred.pipeline.deploy;

import dev.xshred.database.SetupException;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.pipeline.Passwords;
import dev.xshred.pipeline.connect.ConnectorConfig;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigTransformer;

/** Detects a deployed connector of the same name for another database, as happens when a pipeline's file is copied. */
public final class Moves {
    private Moves() {}

    /** Says where the deployed connector is, if that is not where the file puts it. */
    public static Optional<String> of(ConnectorConfig described, Map<String, String> deployed) {
        String there = place(deployed);
        String here = place(described.config());
        return there.equals(here)
                ? Optional.empty()
                : Optional.of(described.name() + " is deployed for " + there + ", and the file names " + here + ".");
    }

    private static String place(Map<String, String> settings) {
        String schema = settings.getOrDefault("target.schema", "").strip();
        String ledger = settings.getOrDefault("ledger.schema", "").strip();
        return database(settings.getOrDefault("connection.url", "").strip())
                + (schema.isEmpty() ? "" : ", schema " + schema)
                + (ledger.isEmpty() || ledger.equals(schema) ? "" : ", with its ledger in " + ledger);
    }

    /**
     * A URL with references that only the workers can resolve is compared as text, without the properties that may hold
     * a password.
     */
    private static String database(String url) {
        ConnectionSettings connection = new ConnectionSettings(url, null, null);
        String address = url.replaceFirst("(?s)[?;].*", "");
        if (ConfigTransformer.DEFAULT_PATTERN.matcher(address).find()) {
            return Passwords.hide(address);
        }
        try {
            return connection.database();
        } catch (SetupException unreadable) {
            return connection.toString();
        }
    }
}
