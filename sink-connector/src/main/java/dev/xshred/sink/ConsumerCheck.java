package dev.xshred.sink;

import java.lang.reflect.Field;
import java.util.Optional;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.slf4j.LoggerFactory;

/**
 * Checks the consumer's settings when they come from the worker rather than from overrides. Connect does not expose
 * them, so this uses reflection. If that fails, {@code worker.isolation.level} is trusted.
 */
final class ConsumerCheck {
    static final String OVERRIDE = "consumer.override.isolation.level";
    static final String COMMITTED = "read_committed";

    private ConsumerCheck() {}

    static void require(SinkTaskContext context) {
        Optional<Object> consumer =
                field(context, "consumer").map(outer -> field(outer, "delegate").orElse(outer));
        Optional<Object> level = consumer.flatMap(own -> field(own, "isolationLevel"));
        if (level.isEmpty()) {
            LoggerFactory.getLogger(ConsumerCheck.class)
                    .warn("Cannot see the consumer's isolation level, and so trusts {}", SinkConfig.WORKER_ISOLATION);
        } else if (level.get() != IsolationLevel.READ_COMMITTED) {
            throw new ConnectException(
                    "This worker would give the sink records that their producer aborted. Set consumer.isolation.level="
                            + COMMITTED + " on every worker.");
        }
        if (consumer.flatMap(own -> field(own, "metadata"))
                .flatMap(metadata -> field(metadata, "allowAutoTopicCreation"))
                .equals(Optional.of(true))) {
            throw new ConnectException(
                    "This worker would auto-create a missing topic with the brokers' retention and size limit. Set consumer.allow.auto.create.topics=false on every worker.");
        }
    }

    private static Optional<Object> field(Object owner, String name) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            return field.trySetAccessible() ? Optional.ofNullable(field.get(owner)) : Optional.empty();
        } catch (ReflectiveOperationException e) {
            return Optional.empty();
        }
    }
}
