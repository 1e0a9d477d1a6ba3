package dev.xshred.stack;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A distributed Connect worker that finds xshred on its {@code plugin.path}, as a user's worker would. */
public final class LocalWorker {
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(90);
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            entry("group.id", "connect"),
            entry("key.converter", "org.apache.kafka.connect.json.JsonConverter"),
            entry("value.converter", "org.apache.kafka.connect.json.JsonConverter"),
            entry("config.storage.topic", "connect-configs"),
            entry("config.storage.replication.factor", "1"),
            entry("offset.storage.topic", "connect-offsets"),
            entry("offset.storage.replication.factor", "1"),
            entry("offset.storage.partitions", "1"),
            entry("status.storage.topic", "connect-status"),
            entry("status.storage.replication.factor", "1"),
            entry("status.storage.partitions", "1"),
            entry("config.providers", "env,file"),
            entry("config.providers.env.class", "org.apache.kafka.common.config.provider.EnvVarConfigProvider"),
            entry("config.providers.file.class", "org.apache.kafka.common.config.provider.FileConfigProvider"),
            // Reading manifests is seconds quicker than scanning every class.
            entry("plugin.discovery", "service_load"),
            entry("offset.flush.interval.ms", "1000"),
            // A killed worker's tasks and partitions are given out again within seconds, not minutes.
            entry("scheduled.rebalance.max.delay.ms", "0"),
            entry("session.timeout.ms", "5000"),
            entry("heartbeat.interval.ms", "500"),
            entry("consumer.session.timeout.ms", "5000"),
            entry("consumer.heartbeat.interval.ms", "500"));

    private final URI url = URI.create("http://" + Ports.HOST + ":" + Ports.free());
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Server server;

    LocalWorker(
            String name,
            Workspace workspace,
            KafkaPrograms programs,
            Path plugins,
            LocalBroker broker,
            StackOptions options) {
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.put("bootstrap.servers", broker.address());
        settings.put("listeners", url.toString());
        settings.put(
                "plugin.path",
                Stream.concat(Stream.of(plugins), options.morePlugins().stream())
                        .map(path -> path.toAbsolutePath().toString())
                        .collect(joining(",")));
        settings.putAll(options.workerSettings());

        List<String> javaOptions = new ArrayList<>(List.of("-Xmx" + options.workerHeap()));
        javaOptions.addAll(options.workerJavaOptions());
        ProcessBuilder command = programs.java(
                javaOptions, "org.apache.kafka.connect.cli.ConnectDistributed", programs.settingsFile(name, settings));
        command.environment().putAll(options.workerEnvironment());
        server = new Server(name, workspace, command, this::isHealthy);
    }

    public URI url() {
        return url;
    }

    public Server server() {
        return server;
    }

    /** Whether the worker has started and joined its cluster. */
    private boolean isHealthy() {
        HttpRequest request = HttpRequest.newBuilder(url.resolve("/health"))
                .timeout(ANSWER_LIMIT)
                .build();
        try {
            return http.send(request, BodyHandlers.discarding()).statusCode() == 200;
        } catch (IOException notYet) {
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
