package dev.xshred.source;

import dev.xshred.database.FetchAllowance;
import dev.xshred.database.MemoryBudget;
import dev.xshred.database.SetupException;
import dev.xshred.database.source.PacedPoller;
import dev.xshred.database.source.PacedPoller.Progress;
import dev.xshred.database.source.SourceRow;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.transform.PublishedBean;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.jspecify.annotations.Nullable;

/** Hands one share of the poller's rows to Connect. */
@SuppressWarnings("NullAway.Init") // Connect calls start first.
public final class XmlSourceTask extends SourceTask {
    /** Connect can stop or pause a task only between two polls. */
    private static final Duration LONGEST_WAIT = Duration.ofMillis(250);

    private @Nullable PacedPoller poller;
    private @Nullable FetchAllowance allowance;
    private @Nullable PublishedBean published;
    private SourceMetrics metrics;
    private Emitter emitter;
    private Map<String, String> partition;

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
        Progress progress =
                offsets.stored(context.offsetStorageReader(), share, shares).orElse(config.start());
        partition = offsets.partition(share, shares);
        emitter = config.emitsRows() ? new RowRecords(config) : new DocumentRecords(config);
        allowance = new FetchAllowance(
                MemoryBudget.ofJvm(),
                Math.max(spec.bounds().pageBytes(), spec.bounds().documentBytes()));
        poller = new PacedPoller(config.connection(), spec, config.timetable(), progress, InstantSource.system());
        metrics = new SourceMetrics(poller);
        published =
                new PublishedBean(metrics, "source", settings.getOrDefault("name", "xshred"), Integer.toString(share));
    }

    @Override
    public @Nullable List<SourceRecord> poll() throws InterruptedException {
        PacedPoller paced = Objects.requireNonNull(poller);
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
            return null;
        }
        if (!memory.await(LONGEST_WAIT)) {
            return null;
        }
        List<SourceRecord> records = new ArrayList<>();
        try {
            List<SourceRow> rows = paced.poll();
            long bytes = rows.stream()
                    .map(row -> row.document().xml())
                    .mapToLong(xml -> xml == null ? 0 : xml.length())
                    .sum();
            metrics.read(rows.size(), bytes);
            // They are in memory until Connect has sent them, and asks for more.
            memory.arrived(bytes);
            rows.forEach(row -> addRecords(paced, row, records));
        } catch (SetupException e) {
            throw new ConnectException(e.getMessage(), e);
        }
        return records.isEmpty() ? null : records;
    }

    private void addRecords(PacedPoller paced, SourceRow row, List<SourceRecord> records) {
        List<Emitter.Message> messages = emitter.emit(row);
        int last = messages.size() - 1;
        if (last > 0) {
            // Only a row's last record moves the offset past it, so a crash among its records repeats them all.
            Map<String, Object> before = SourceOffsets.write(paced.progressAt(row.before()));
            messages.subList(0, last).forEach(message -> records.add(record(message, before)));
        }
        records.add(record(messages.get(last), SourceOffsets.write(paced.progressAt(row.position()))));
    }

    private SourceRecord record(Emitter.Message message, Map<String, Object> offset) {
        return new SourceRecord(
                partition,
                offset,
                message.topic(),
                null,
                message.key().schema(),
                message.key().value(),
                message.value().schema(),
                message.value().value(),
                null,
                message.headers());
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
