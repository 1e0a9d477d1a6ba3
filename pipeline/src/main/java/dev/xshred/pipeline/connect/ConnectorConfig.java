package dev.xshred.pipeline.connect;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** A connector as {@code POST /connectors} takes it. */
public record ConnectorConfig(String name, Map<String, String> config) {
    public String connectorClass() {
        return Objects.requireNonNull(config.get("connector.class"), "connector.class");
    }

    public ConnectorConfig with(String key, String value) {
        Map<String, String> changed = new LinkedHashMap<>(config);
        changed.put(key, value);
        return new ConnectorConfig(name, changed);
    }

    /** Leaves out the settings, which may hold a password. */
    @Override
    public String toString() {
        return name;
    }

    /** Whether a deployed connector is of this class, which Connect also knows by its simple name. */
    public boolean hasClassOf(Map<String, String> deployed) {
        return connectorClass().endsWith(deployed.getOrDefault("connector.class", ""));
    }
}
