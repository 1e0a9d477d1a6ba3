package dev.xshred.sink;

import dev.xshred.database.SetupException;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.load.Loader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkConnector;

/** Writes row sets to related tables, with their ledger entries and offsets in the same transaction. */
public final class XmlSinkConnector extends SinkConnector {
    /** Well within the time that Connect gives a REST call. */
    private static final Duration REST_PATIENCE = Duration.ofSeconds(10);

    private Map<String, String> settings = Map.of();

    static String jarVersion() {
        return Objects.requireNonNullElse(
                XmlSinkConnector.class.getPackage().getImplementationVersion(), "development");
    }

    @Override
    public String version() {
        return jarVersion();
    }

    @Override
    public ConfigDef config() {
        return SinkConfig.definition();
    }

    @Override
    public Config validate(Map<String, String> given) {
        return SinkValidation.of(given);
    }

    @Override
    public void start(Map<String, String> given) {
        settings = new HashMap<>(given);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return XmlSinkTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int tasks) {
        List<Map<String, String>> configs = new ArrayList<>();
        for (int task = 0; task < tasks; task++) {
            Map<String, String> config = new HashMap<>(settings);
            config.put(SinkConfig.TASK, Integer.toString(task));
            configs.add(config);
        }
        return configs;
    }

    /** A null offset resets its partition. Connect sends an empty map to reset a connector that has committed nothing. */
    @Override
    public boolean alterOffsets(Map<String, String> given, Map<TopicPartition, Long> offsets) {
        Map<Partition, Long> moves = new HashMap<>();
        offsets.forEach((partition, offset) -> moves.put(Assignment.of(partition), offset == null ? 0 : offset));
        SinkConfig config = new SinkConfig(given);
        try (Loader loader = new Loader(
                config.connection(),
                config.target(),
                Mapping.of(config.contract()),
                REST_PATIENCE,
                Loader.Listener.NONE)) {
            loader.moveOffsets(moves);
            return true;
        } catch (SetupException e) {
            throw new ConnectException("The offsets in the target were not changed: " + e.getMessage(), e);
        }
    }

    @Override
    public void stop() {}
}
