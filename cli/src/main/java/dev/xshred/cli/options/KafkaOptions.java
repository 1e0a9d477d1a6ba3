package dev.xshred.cli.options;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches the brokers. The options are named as in Kafka's own tools. */
public final class KafkaOptions {
    private static final String SERVERS = "bootstrap.servers";

    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            description = "The brokers. Default: the pipeline's bootstrap.servers.")
    private @Nullable String servers;

    @Option(
            names = "--command-config",
            paramLabel = "FILE",
            description = "A properties file of further Kafka client settings, such as those for SASL and TLS.")
    private @Nullable Path file;

    /** A client's settings; empty if nothing names the brokers. */
    public Optional<Properties> settings(@Nullable String pipelineServers) throws IOException {
        var settings = new Properties();
        if (pipelineServers != null) {
            settings.setProperty(SERVERS, pipelineServers);
        }
        if (file != null) {
            try (var in = Files.newInputStream(file)) {
                settings.load(in);
            }
        }
        if (servers != null) {
            settings.setProperty(SERVERS, servers);
        }
        return settings.containsKey(SERVERS) ? Optional.of(settings) : Optional.empty();
    }
}
