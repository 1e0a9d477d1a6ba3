package dev.xshred.pipeline.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Kafka Connect's REST API, as of Kafka 3.6. Every failure is a {@link PipelineException}. */
public final class ConnectClient {
    private final Rest rest;

    public ConnectClient(URI url, ConnectAccess access) {
        this.rest = new Rest(url, access);
    }

    /** For a worker that asks for no login. */
    public static ConnectClient of(URI url) {
        return new ConnectClient(url, ConnectAccess.OPEN);
    }

    public Validation validate(ConnectorConfig connector) {
        String path = "/connector-plugins/" + encode(connector.connectorClass()) + "/config/validate";
        Map<String, String> named = new LinkedHashMap<>(connector.config());
        named.put("name", connector.name());
        return Validation.of(rest.send("PUT", path, named));
    }

    public boolean hasPlugin(String connectorClass) {
        return rest.get("/connector-plugins")
                .valueStream()
                .anyMatch(plugin -> plugin.path("class").asString().equals(connectorClass));
    }

    public List<String> names() {
        return rest.get("/connectors").valueStream().map(JsonNode::asString).toList();
    }

    /** Creates the connector, or replaces its configuration. */
    public void put(ConnectorConfig connector) {
        rest.send("PUT", path(connector.name()) + "/config", connector.config());
    }

    /** Empty if there is no such connector. Config-provider references come back as references. */
    public Optional<Map<String, String>> config(String connector) {
        return rest.find(path(connector) + "/config").map(json -> {
            Map<String, String> config = new TreeMap<>();
            json.forEachEntry((key, value) -> config.put(key, value.asString()));
            config.remove("name");
            return config;
        });
    }

    /** Empty if there is no such connector, or it is so new that it has no state yet. */
    public Optional<ConnectorStatus> status(String connector) {
        return rest.find(path(connector) + "/status").map(ConnectorStatus::of);
    }

    /** Asks for the tasks to be removed, which happens a moment later. */
    public void stop(String connector) {
        rest.send("PUT", path(connector) + "/stop", null);
    }

    public void pause(String connector) {
        rest.send("PUT", path(connector) + "/pause", null);
    }

    public void resume(String connector) {
        rest.send("PUT", path(connector) + "/resume", null);
    }

    public void restartFailed(String connector) {
        rest.send("POST", path(connector) + "/restart?includeTasks=true&onlyFailed=true", null);
    }

    public void delete(String connector) {
        rest.send("DELETE", path(connector), null);
    }

    /** The array of {@code partition} and {@code offset} objects, whose shape is up to the connector. */
    public JsonNode offsets(String connector) {
        return rest.get(path(connector) + "/offsets").path("offsets");
    }

    /** The next offset of each partition, as the sink last told its consumer group. */
    public Map<Integer, Long> sinkOffsets(String connector, String topic) {
        Map<Integer, Long> next = new TreeMap<>();
        for (JsonNode entry : offsets(connector)) {
            JsonNode partition = entry.path("partition");
            if (partition.path("kafka_topic").asString().equals(topic) && entry.hasNonNull("offset")) {
                next.put(
                        partition.path("kafka_partition").asInt(),
                        entry.path("offset").path("kafka_offset").asLong());
            }
        }
        return next;
    }

    /** The connector must be stopped. */
    public void resetOffsets(String connector) {
        rest.send("DELETE", path(connector) + "/offsets", null);
    }

    /** Sets the next offset that a stopped sink reads, for each partition given. */
    public void setSinkOffsets(String connector, String topic, Map<Integer, Long> nextByPartition) {
        List<Object> offsets = new ArrayList<>();
        nextByPartition.forEach((partition, next) -> offsets.add(Map.of(
                "partition", Map.of("kafka_topic", topic, "kafka_partition", partition),
                "offset", Map.of("kafka_offset", next))));
        setOffsets(connector, offsets);
    }

    /** Sets offsets of a stopped connector, given in the shape that {@link #offsets} returns. */
    public void setOffsets(String connector, Object offsets) {
        rest.send("PATCH", path(connector) + "/offsets", Map.of("offsets", offsets));
    }

    private static String path(String connector) {
        return "/connectors/" + encode(connector);
    }

    private static String encode(String segment) {
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20");
    }
}
