package dev.xshred.source;

import dev.xshred.database.FetchAllowance;
import dev.xshred.database.MemoryBudget;
import dev.xshred.database.SetupException;
import dev.xshred.database.source.PacedPoller;
import dev.xshred.database.source.PacedPoller.Progress;
import dev.xshred.database.source.Position;
import dev.xshred.database.source.SourceRow;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.transform.PublishedBean;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Hands one share of the poller's rows to Connect. */
@SuppressWarnings("NullAway.Init") // Connect calls start first.
public final class XmlSourceTask extends SourceTask {
    /** Connect can stop or pause a task only between two polls. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(250);

    private final LongSupplier nanoTime;
    private final List<Delivery> deliveries = new ArrayList<>();

    private @Nullable PacedPoller poller;
    private @Nullable FetchAllowance allowance;
    private @Nullable PublishedBean published;
    private SourceMetrics metrics;
    private Emitter emitter;
    private Map<String, String> partition;
    private Progress reached;
    private boolean justReadAgain;

    public XmlSourceTask() {
        this(System::nanoTime);
    }

    XmlSourceTask(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
    }

    @Override
    public String version() {
        return XmlSourceConnector.pluginVersion();
    }

    @Override
    public void start(Map<String, String> settings) {
        SourceConfig config = new SourceConfig(settings);
        int share = Integer.parseInt(settings.getOrDefault(XmlSourceConnector.SHARE, "0"));
        int shares = Integer.parseInt(settings.getOrDefault(XmlSourceConnector.SHARES, "1"));
        SourceSpec spec = config.spec(share, shares);
        SourceOffsets offsets = new SourceOffsets(config.connection(), spec);
        reached = offsets.stored(context.offsetStorageReader(), share, shares).orElse(config.start());
        partition = offsets.partition(share, shares);
        emitter = config.emitsRows() ? new RowRecords(config) : new DocumentRecords(config);
        allowance = new FetchAllowance(
                MemoryBudget.ofJvm(),
                Math.max(spec.bounds().pageBytes(), spec.bounds().documentBytes()));
        poller = new PacedPoller(config.connection(), spec, config.timetable(), reached, InstantSource.system());
        metrics = new SourceMetrics(poller);
        published =
                new PublishedBean(metrics, "source", settings.getOrDefault("name", "xshred"), Integer.toString(share));
    }

    @Override
    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        PacedPoller paced = Objects.requireNonNull(poller);
        List<SourceRecord> records = new ArrayList<>();
        try {
            // Re-reading late rows takes priority over a new page, but not twice in a row, so that it cannot starve new
            // rows.
            if (justReadAgain || overdue().isEmpty()) {
                records.addAll(nextPage(paced));
            }
            // Check last, to catch a hang during this call: Connect sends what it returns even if the task is being
            // stopped.
            List<Delivery> overdue = overdue();
            justReadAgain = !overdue.isEmpty();
            if (justReadAgain) {
                records.addAll(readAgain(paced, overdue));
            }
        } catch (SetupException e) {
            throw new ConnectException(e.getMessage(), e);
        }
        return records.isEmpty() ? null : records;
    }

    private List<SourceRecord> nextPage(PacedPoller paced) throws InterruptedException {
        FetchAllowance memory = Objects.requireNonNull(allowance);
        Instant now = Instant.now();
        if (paced.due().isAfter(now)) {
            Instant latest = now.plus(LONGEST_WAIT);
            Thread.sleep(Duration.between(now, paced.due().isBefore(latest) ? paced.due() : latest)
                            .toMillis()
                    + 1);
        }
        if (paced.due().isAfter(Instant.now())) {
            memory.rest();
            return List.of();
        }
        if (!memory.await(LONGEST_WAIT)) {
            return List.of();
        }
        long readAt = nanoTime.getAsLong();
        List<SourceRow> rows = paced.poll();
        long bytes = rows.stream()
                .map(row -> row.document().xml())
                .mapToLong(xml -> xml == null ? 0 : xml.length())
                .sum();
        metrics.read(rows.size(), bytes);
        // The rows stay in memory until Connect has sent them and polls again.
        memory.arrived(bytes);
        if (!rows.isEmpty()) {
            reached = paced.progressAt(rows.get(rows.size() - 1).position());
        }
        return deliver(rows, readAt, paced::progressAt);
    }

    private List<Delivery> overdue() {
        deliveries.removeIf(Delivery::isSettled);
        long now = nanoTime.getAsLong();
        return deliveries.stream().filter(delivery -> delivery.isOverdue(now)).toList();
    }

    /**
     * Only rows that have changed are sent, so a slow broker gets no more work. Their records do not advance the
     * offset.
     */
    private List<SourceRecord> readAgain(PacedPoller paced, List<Delivery> overdue) {
        Map<String, String> sent = new LinkedHashMap<>();
        overdue.forEach(delivery -> sent.putAll(delivery.fingerprints()));
        long readAt = nanoTime.getAsLong();
        Optional<List<SourceRow>> changed = paced.changedSince(sent);
        if (changed.isEmpty()) {
            return List.of();
        }
        overdue.forEach(delivery -> delivery.readAgainAt(readAt));
        return deliver(changed.get(), readAt, position -> reached);
    }

    private List<SourceRecord> deliver(List<SourceRow> rows, long readAt, Function<Position, Progress> progress) {
        if (rows.isEmpty()) {
            return List.of();
        }
        Delivery delivery = new Delivery(rows, readAt);
        List<SourceRecord> records = new ArrayList<>();
        for (SourceRow row : rows) {
            List<Emitter.Message> messages = emitter.emit(row);
            int last = messages.size() - 1;
            if (last > 0) {
                // Only a row's last record moves the offset past it, so a crash among its records repeats them all.
                Map<String, Object> before = SourceOffsets.write(progress.apply(row.before()));
                messages.subList(0, last).forEach(message -> records.add(delivery.add(partition, before, message)));
            }
            records.add(
                    delivery.add(partition, SourceOffsets.write(progress.apply(row.position())), messages.get(last)));
        }
        deliveries.add(delivery);
        return records;
    }

    @Override
    public void commitRecord(SourceRecord record, @Nullable RecordMetadata metadata) {
        if (record instanceof Delivery.Part part) {
            part.acknowledge(nanoTime.getAsLong());
        }
    }

    @Override
    public void stop() {
        if (published != null) {
            published.close();
        }
        if (poller != null) {
            poller.close();
        }
        if (allowance != null) {
            allowance.close();
        }
    }
}
