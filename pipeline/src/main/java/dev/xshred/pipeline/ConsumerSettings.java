package dev.xshred.pipeline;

import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** For a consumer that looks up single records of a pipeline's topic. */
public final class ConsumerSettings {
    private ConsumerSettings() {}

    public static Properties over(Properties brokers) {
        var settings = new Properties();
        settings.putAll(brokers);
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, "false");
        settings.put(ConsumerConfig.ENABLE_METRICS_PUSH_CONFIG, "false");
        // After a seek, a fetch that waits at the topic's end would hold the next one up.
        settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, "10");
        return settings;
    }
}
