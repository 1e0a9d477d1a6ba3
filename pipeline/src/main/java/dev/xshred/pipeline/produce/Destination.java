package dev.xshred.pipeline.produce;

import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.deploy.Connectors;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.CreateTopicsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * A topic, and how to write to it as the source connector would.
 *
 * @param partitions of the topic, if it has to be created
 */
public record Destination(Properties brokers, String topic, int partitions, int documentBytes, Duration timeout) {

    /** The user's own settings win. */
    Properties producerSettings() {
        Properties settings = new Properties();
        settings.putAll(Connectors.producerSettings(documentBytes));
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, Integer.toString(millis()));
        settings.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, Integer.toString(millis() / 2));
        settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, Integer.toString(millis()));
        settings.put(ProducerConfig.ENABLE_METRICS_PUSH_CONFIG, "false");
        settings.putAll(brokers);
        return settings;
    }

    private int millis() {
        return (int) Math.min(Integer.MAX_VALUE, timeout.toMillis());
    }

    /**
     * An auto-created topic would have the broker's defaults, which refuse large documents and delete records after a
     * week.
     */
    boolean createIfMissing() throws InterruptedException {
        try (Admin admin = Admin.create(brokers)) {
            if (exists(admin)) {
                return false;
            }
            NewTopic wanted = new NewTopic(topic, Optional.of(partitions), Optional.empty())
                    .configs(Connectors.topicSettings(documentBytes));
            admin.createTopics(List.of(wanted), new CreateTopicsOptions().timeoutMs(millis()))
                    .all()
                    .get();
            return true;
        } catch (ExecutionException | KafkaException e) {
            if (e.getCause() instanceof TopicExistsException) {
                return false;
            }
            throw failure(e);
        }
    }

    private boolean exists(Admin admin) throws InterruptedException, ExecutionException {
        try {
            admin.describeTopics(List.of(topic), new DescribeTopicsOptions().timeoutMs(millis()))
                    .allTopicNames()
                    .get();
            return true;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                return false;
            }
            throw e;
        }
    }

    PipelineException failure(Throwable error) {
        Throwable cause = error.getCause() == null ? error : error.getCause();
        return new PipelineException(
                "cannot write to " + topic + " on " + brokers.get(ProducerConfig.BOOTSTRAP_SERVERS_CONFIG) + ": "
                        + cause.getMessage(),
                error);
    }

    /** Leaves out the settings, which may hold a password. */
    @Override
    public String toString() {
        return topic;
    }
}
