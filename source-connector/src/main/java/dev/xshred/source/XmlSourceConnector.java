package dev.xshred.source;

import dev.xshred.transform.SourceProbe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;

/** Polls a table or a query for XML documents. Its tasks divide the rows among them by a hash of the key. */
public final class XmlSourceConnector extends SourceConnector {
    static final String SHARE = "task.share";
    static final String SHARES = "task.shares";

    private Map<String, String> settings = Map.of();

    static String pluginVersion() {
        return Objects.requireNonNullElse(
                XmlSourceConnector.class.getPackage().getImplementationVersion(), "development");
    }

    @Override
    public String version() {
        return pluginVersion();
    }

    @Override
    public ConfigDef config() {
        return SourceSettings.definition();
    }

    @Override
    public Config validate(Map<String, String> given) {
        Map<String, ConfigValue> values = new HashMap<>(config().validateAll(given));
        if (values.values().stream().allMatch(value -> value.errorMessages().isEmpty())) {
            SourceConfig config = new SourceConfig(given);
            Map<String, String> faults = SettingChecks.amongSettings(config);
            (faults.isEmpty() ? SettingChecks.againstDatabase(config) : faults)
                    .forEach((name, remedy) ->
                            values.computeIfAbsent(name, ConfigValue::new).addErrorMessage(name + ": " + remedy));
            String probe = given.get(SourceProbe.SETTING);
            if (probe != null
                    && values.values().stream()
                            .allMatch(value -> value.errorMessages().isEmpty())) {
                values.put(SourceProbe.SETTING, ProbeAnswer.of(probe, config));
            }
        }
        return new Config(new ArrayList<>(values.values()));
    }

    @Override
    public void start(Map<String, String> given) {
        Map<String, String> faults = SettingChecks.amongSettings(new SourceConfig(given));
        if (!faults.isEmpty()) {
            throw new ConnectException("Invalid settings: " + faults);
        }
        settings = given;
    }

    @Override
    public Class<? extends Task> taskClass() {
        return XmlSourceTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        int shares = Math.min(maxTasks, SourceOffsets.MOST_SHARES);
        return IntStream.range(0, shares)
                .mapToObj(share -> {
                    Map<String, String> task = new HashMap<>(settings);
                    task.put(SHARE, Integer.toString(share));
                    task.put(SHARES, Integer.toString(shares));
                    return task;
                })
                .toList();
    }

    /** A task resumes from Connect's offsets alone, and no two tasks read one row. */
    @Override
    public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> given) {
        return ExactlyOnceSupport.SUPPORTED;
    }

    /** Offsets live only in Connect, so there is nothing to do but refuse those that a task could not use. */
    @Override
    public boolean alterOffsets(Map<String, String> given, Map<Map<String, ?>, Map<String, ?>> altered) {
        if (altered.values().stream().allMatch(Objects::isNull)) {
            return true;
        }
        SourceConfig config = new SourceConfig(given);
        SourceOffsets offsets = new SourceOffsets(config.connection(), config.spec());
        altered.forEach((partition, offset) -> {
            if (offset != null && !offsets.allPartitions().contains(partition)) {
                throw new ConnectException("No task reads the partition " + partition + ". With one task, it is "
                        + offsets.partition(0, 1) + ".");
            }
            if (offset != null) {
                var unused = offsets.read(offset);
            }
        });
        return true;
    }

    @Override
    public void stop() {}
}
