package dev.xshred.pipeline.login;

import dev.xshred.pipeline.PipelineException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigTransformer;
import org.apache.kafka.common.config.provider.ConfigProvider;
import org.apache.kafka.common.config.provider.DirectoryConfigProvider;
import org.apache.kafka.common.config.provider.EnvVarConfigProvider;
import org.apache.kafka.common.config.provider.FileConfigProvider;

/** Resolves the references of Kafka's own providers, under their usual names, as a worker would. */
public final class WorkerReferences {
    private WorkerReferences() {}

    /** @param side {@code source} or {@code target} */
    public static String resolve(String side, String key, String value, Map<String, String> environment) {
        Map<String, ConfigProvider> providers = Map.of(
                "env", new EnvVarConfigProvider(environment),
                "file", new FileConfigProvider(),
                "dir", new DirectoryConfigProvider());
        providers.values().forEach(provider -> provider.configure(Map.of()));
        String resolved;
        try {
            resolved = new ConfigTransformer(providers)
                    .transform(Map.of(key, value))
                    .data()
                    .getOrDefault(key, value);
        } catch (ConfigException unreadable) {
            resolved = value;
        }
        Matcher reference = ConfigTransformer.DEFAULT_PATTERN.matcher(value);
        while (reference.find()) {
            if (resolved.contains(reference.group())) {
                throw new PipelineException("the " + side + "'s " + key + " refers to " + reference.group()
                        + ", which this machine does not have.\nProvide it, or "
                        + (key.equals("connection.password") ? "set" : "give --" + side + " URL and set") + " XSHRED_"
                        + side.toUpperCase(Locale.ROOT) + "_PASSWORD.");
            }
        }
        return resolved;
    }
}
