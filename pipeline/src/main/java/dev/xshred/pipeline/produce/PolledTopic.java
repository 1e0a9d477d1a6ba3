package dev.xshred.pipeline.produce;

import dev.xshred.authoring.Counts;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.deploy.Connectors;
import dev.xshred.pipeline.input.Input;
import dev.xshred.transform.Converters;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The topic that a pipeline's own poller fills. Polling sees no deletes, so a document that is gone stays there until
 * someone writes its tombstone, and a new target would get it back. It connects when it first writes.
 */
public final class PolledTopic implements AutoCloseable {
    private final @Nullable Destination destination;
    private final String whyNot;
    private @Nullable Sender sender;
    private long deleted;

    private PolledTopic(@Nullable Destination destination, String whyNot) {
        this.destination = destination;
        this.whyNot = whyNot;
    }

    /** Empty if something else fills the topic. That sends its own deletes, and may spell keys in its own way. */
    public static Optional<PolledTopic> of(Pipeline pipeline, Optional<Properties> brokers, Duration timeout) {
        if (!pipeline.hasSource()) {
            return Optional.empty();
        }
        if (!Converters.isPlain(Connectors.source(pipeline).config().get(Converters.KEY))) {
            return Optional.of(new PolledTopic(null, "its keys are not written as plain text"));
        }
        Pipeline.Topic topic = pipeline.topic();
        Destination destination = brokers.map(settings -> new Destination(
                        settings, topic.name(), topic.partitions(), pipeline.maxDocumentBytes(), timeout))
                .orElse(null);
        return Optional.of(
                new PolledTopic(destination, "nothing names the brokers; run it again with --bootstrap-server"));
    }

    /** Writes the key's tombstone, if it can. */
    public void delete(String key, @Nullable SourceVersion version, Instant readAt) {
        deleted++;
        sender().ifPresent(open -> open.delete(key, version, readAt));
    }

    /** For a row that came back while its tombstone was on its way. */
    public void restore(Input row) {
        sender().ifPresent(open -> open.send(row.key(), row));
    }

    /** Returns once the brokers have every record. */
    public void flush() {
        if (sender != null) {
            sender.finish();
        }
    }

    /** What to tell the user; empty if there was nothing to delete. */
    public Optional<String> summary() {
        String documents = Counts.count(deleted, "document");
        return deleted == 0
                ? Optional.empty()
                : Optional.of(
                        destination == null
                                ? "The topic may still have " + documents + ", since " + whyNot + "."
                                : "Wrote a tombstone for " + documents + " to " + destination.topic() + ".");
    }

    private Optional<Sender> sender() {
        if (sender == null && destination != null) {
            try {
                // Before a sync is deployed there is no topic, and the brokers must not make one with their own
                // settings.
                destination.createIfMissing();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException("interrupted");
            }
            sender = new Sender(destination, note -> {});
        }
        return Optional.ofNullable(sender);
    }

    @Override
    public void close() {
        if (sender != null) {
            sender.close();
        }
    }
}
