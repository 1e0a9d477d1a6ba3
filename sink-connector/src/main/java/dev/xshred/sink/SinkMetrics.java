package dev.xshred.sink;

import dev.xshred.database.decide.Outcome;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Plain JMX, since Connect offers plugins its own metrics only from 4.1. */
final class SinkMetrics implements SinkMetricsMXBean {
    private static final Logger LOG = LoggerFactory.getLogger(SinkMetrics.class);

    /** Who holds each name. A task that stops late must not take its successor's metrics away. */
    private static final Map<String, SinkMetrics> REGISTERED = new HashMap<>();

    private final String name;
    private final Map<Outcome.Result, Long> results = new EnumMap<>(Outcome.Result.class);
    private final Map<String, Long> rejections = new TreeMap<>();
    private long rows;
    private long batches;
    private long retries;
    private Duration total = Duration.ZERO;
    private Duration last = Duration.ZERO;
    private Duration longest = Duration.ZERO;
    private @Nullable Instant newest;
    private volatile LongSupplier queuedBytes = () -> 0;

    SinkMetrics(String connector, String task) {
        String value = connector.matches("[\\w.-]+") ? connector : ObjectName.quote(connector);
        this.name = "dev.xshred:type=sink,connector=" + value + ",task=" + task;
    }

    void register(LongSupplier queue) {
        queuedBytes = queue;
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        synchronized (REGISTERED) {
            try {
                if (REGISTERED.put(name, this) != null) {
                    server.unregisterMBean(new ObjectName(name));
                }
                server.registerMBean(this, new ObjectName(name));
            } catch (JMException e) {
                LOG.warn("Cannot publish the metrics {}", name, e);
            }
        }
    }

    void unregister() {
        synchronized (REGISTERED) {
            try {
                if (REGISTERED.remove(name, this)) {
                    ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(name));
                }
            } catch (JMException e) {
                LOG.warn("Cannot withdraw the metrics {}", name, e);
            }
        }
    }

    synchronized void committed(List<Outcome> outcomes, Duration took) {
        for (Outcome outcome : outcomes) {
            // A blocked document was counted when it was first rejected.
            if (outcome.isRerun() && outcome.result() != Outcome.Result.LOADED) {
                continue;
            }
            results.merge(outcome.result(), 1L, Long::sum);
            rows += outcome.rows();
            if (outcome.result() == Outcome.Result.REJECTED) {
                rejections.merge(outcome.findings().get(0).code(), 1L, Long::sum);
            }
            Instant readAt = outcome.incoming().change().readAt();
            newest = newest == null || readAt.isAfter(newest) ? readAt : newest;
        }
        batches++;
        total = total.plus(took);
        last = took;
        longest = took.compareTo(longest) > 0 ? took : longest;
    }

    synchronized void retrying() {
        retries++;
    }

    private synchronized long count(Outcome.Result result) {
        return results.getOrDefault(result, 0L);
    }

    @Override
    public long getDocumentsLoaded() {
        return count(Outcome.Result.LOADED);
    }

    @Override
    public long getDocumentsRejected() {
        return count(Outcome.Result.REJECTED);
    }

    @Override
    public long getDocumentsDeleted() {
        return count(Outcome.Result.DELETED);
    }

    @Override
    public long getDocumentsSkipped() {
        return count(Outcome.Result.SKIPPED);
    }

    @Override
    public synchronized long getRows() {
        return rows;
    }

    @Override
    public synchronized Map<String, Long> getRejectionsByCode() {
        return new TreeMap<>(rejections);
    }

    @Override
    public synchronized long getBatches() {
        return batches;
    }

    @Override
    public synchronized long getBatchMillisTotal() {
        return total.toMillis();
    }

    @Override
    public synchronized long getBatchMillisLast() {
        return last.toMillis();
    }

    @Override
    public synchronized long getBatchMillisMax() {
        return longest.toMillis();
    }

    @Override
    public synchronized long getRetries() {
        return retries;
    }

    @Override
    public synchronized long getNewestDocumentAgeMillis() {
        return newest == null
                ? -1
                : Math.max(0, Duration.between(newest, Instant.now()).toMillis());
    }

    @Override
    public long getQueuedBytes() {
        return queuedBytes.getAsLong();
    }
}
