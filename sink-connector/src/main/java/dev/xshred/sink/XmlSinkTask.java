package dev.xshred.sink;

import dev.xshred.database.Backoff;
import dev.xshred.database.SetupException;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.decide.Outcome;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.WriteQueue;
import dev.xshred.transform.PublishedBean;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands records to a write queue, and lets the offsets in the target steer the consumer. */
public final class XmlSinkTask extends SinkTask {
    private static final Logger LOG = LoggerFactory.getLogger(XmlSinkTask.class);

    /** The longest that any call blocks. Past it the partitions are paused, and the consumer goes on polling. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    /** The poll timeout, so that an idle task soon notices its writer's results and errors. */
    private static final long IDLE_POLL_MILLIS = 250;

    private record Parts(
            Intake intake,
            WriteQueue queue,
            Assignments assignments,
            DeadLetters deadLetters,
            List<PublishedBean> metrics) {}

    private final InstantSource clock;
    private @Nullable Parts parts;

    public XmlSinkTask() {
        this(InstantSource.system());
    }

    XmlSinkTask(InstantSource clock) {
        this.clock = clock;
    }

    @Override
    public String version() {
        return XmlSinkConnector.jarVersion();
    }

    @Override
    public void start(Map<String, String> settings) {
        SinkConfig config = new SinkConfig(settings);
        if (config.reliesOnWorker()) {
            ConsumerCheck.require(context);
        }
        TargetSettings target = config.target();
        // Unless errors are tolerated, a 3.6 worker fails a task that reports one, even if it catches the exception.
        DeadLetters deadLetters =
                new DeadLetters(target.pipeline(), config.toleratesErrors() ? context.errantRecordReporter() : null);
        SinkMetrics metrics = new SinkMetrics();
        Loader.Listener listener = new Loader.Listener() {
            @Override
            public void committed(List<Outcome> outcomes, Duration took) {
                deadLetters.log(outcomes);
                metrics.committed(outcomes, took);
            }

            @Override
            public void retrying(String fault) {
                metrics.retrying();
            }
        };
        Loader loader = new Loader(config.connection(), target, config.mapping(), Backoff.FOR_EVER, listener);
        WriteQueue queue = new WriteQueue(
                loader, config.bounds(), "xshred-writer-" + config.connectorName() + "-" + config.taskNumber());
        Assignments assignments = new Assignments(context, queue, clock);
        parts = new Parts(
                new Intake(config, loader, queue, assignments, deadLetters),
                queue,
                assignments,
                deadLetters,
                publish(metrics, config));
        if (!config.boundsFetches()) {
            LOG.warn(
                    "Pipeline {} lets Connect fetch hundreds of documents at once, which large ones can turn into an OutOfMemoryError; run xshred deploy again, or set {} and {}",
                    target.pipeline(),
                    SinkConfig.POLL_RECORDS,
                    SinkConfig.FETCH_BYTES);
        }
        metrics.watch(queue);
    }

    private static List<PublishedBean> publish(SinkMetrics metrics, SinkConfig config) {
        PublishedBean own = new PublishedBean(metrics, "sink", config.connectorName(), config.taskNumber());
        return config.taskNumber().equals("0")
                ? List.of(own, new PublishedBean(new LedgerMetrics(config), "ledger", config.connectorName(), null))
                : List.of(own);
    }

    @Override
    public void open(Collection<TopicPartition> assigned) {
        Parts running = parts();
        try {
            running.assignments().open(assigned, LONGEST_WAIT);
        } catch (SetupException e) {
            // The next put throws it. Thrown here, it would be reported as a failed rebalance.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        context.timeout(IDLE_POLL_MILLIS);
    }

    @Override
    public void put(Collection<SinkRecord> records) {
        Parts running = parts();
        try {
            running.deadLetters().send();
            running.intake().take(records, LONGEST_WAIT);
            running.assignments().openUnannounced(LONGEST_WAIT);
        } catch (SetupException e) {
            throw new ConnectException(e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ConnectException("interrupted", e);
        }
        context.timeout(IDLE_POLL_MILLIS);
    }

    /** The consumer group's offsets only show the lag; those in the target decide. */
    @Override
    public Map<TopicPartition, OffsetAndMetadata> preCommit(Map<TopicPartition, OffsetAndMetadata> consumed) {
        Parts running = parts();
        try {
            running.queue().flush(LONGEST_WAIT);
        } catch (SetupException e) {
            // Thrown here it would only be logged. The next put throws it.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        running.deadLetters().send();
        return running.assignments().stored(consumed);
    }

    @Override
    public void close(Collection<TopicPartition> revoked) {
        if (parts != null) {
            parts.assignments().close(revoked);
        }
    }

    @Override
    public void stop() {
        if (parts != null) {
            parts.intake().close();
            parts.queue().close();
            parts.metrics().forEach(PublishedBean::close);
        }
    }

    private Parts parts() {
        return Objects.requireNonNull(parts, "the task has not been started");
    }
}
