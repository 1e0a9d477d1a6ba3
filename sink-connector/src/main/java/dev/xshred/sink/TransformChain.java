package dev.xshred.sink;

import dev.xshred.transform.ShredSettings;
import dev.xshred.transform.ShredXml;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** What the sink's settings say of the transforms before it. */
final class TransformChain {
    private TransformChain() {}

    /** The settings prefix of each {@link ShredXml}, in the chain's order. */
    static List<String> prefixes(Map<String, String> settings) {
        return Arrays.stream(settings.getOrDefault("transforms", "").split(",", -1))
                .map(alias -> "transforms." + alias.strip() + ".")
                .filter(prefix -> ShredXml.class.getName().equals(settings.get(prefix + "type")))
                .toList();
    }

    /** The names of the settings that give a {@link ShredXml} its contract, in the chain's order. */
    static List<String> contractSettings(Map<String, String> settings) {
        return prefixes(settings).stream()
                .map(prefix -> prefix + ShredSettings.CONTRACT)
                .filter(setting -> settings.get(setting) != null)
                .toList();
    }
}
