package dev.xshred.source;

import static org.awaitility.Awaitility.await;

import dev.xshred.database.postgres.TestPostgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A source table on a real server, and the connector's tasks driven as a worker drives them. */
abstract class ConnectorFixture {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    final Map<String, String> settings = new HashMap<>();
    final StoredOffsets offsets = new StoredOffsets();
    private final List<XmlSourceTask> running = new ArrayList<>();
    private long nanoTime;

    @BeforeEach
    void createSource() {
        database.execute("CREATE TABLE docs (id int PRIMARY KEY, doc text, version bigserial)");
        set(
                "connection.url",
                database.settings().url(),
                "connection.user",
                database.settings().user());
        set("topic", "t", "table", "docs", "key.column", "id", "xml.column", "doc");
        set("producer.override.max.request.size", "20000", "poll.interval.ms", "5");
    }

    @AfterEach
    final void stopTasks() {
        running.forEach(XmlSourceTask::stop);
        running.clear();
    }

    final void set(String... pairs) {
        for (int i = 0; i < pairs.length; i += 2) {
            settings.put(pairs[i], pairs[i + 1]);
        }
        settings.values().removeIf(Objects::isNull);
    }

    final void insert(int first, int last) {
        database.execute("INSERT INTO docs (id, doc) SELECT n, '<d>' || n || '</d>' FROM generate_series(" + first
                + ", " + last + ") n");
    }

    /** Stops the tasks that run, and starts new ones from the stored offsets. */
    final void restart(int tasks) {
        stopTasks();
        XmlSourceConnector connector = new XmlSourceConnector();
        connector.start(Map.copyOf(settings));
        for (Map<String, String> config : connector.taskConfigs(tasks)) {
            XmlSourceTask task = new XmlSourceTask(() -> nanoTime);
            running.add(task);
            task.initialize(offsets);
            task.start(config);
        }
    }

    /** The tasks' monotonic clock stands still otherwise. */
    final void pass(Duration time) {
        nanoTime += time.toNanos();
    }

    final void acknowledge(List<SourceRecord> records) {
        records.forEach(record -> running.get(0).commitRecord(record, null));
    }

    final List<SourceRecord> pollOnce() throws InterruptedException {
        List<SourceRecord> records = new ArrayList<>();
        for (XmlSourceTask task : running) {
            records.addAll(Objects.requireNonNullElse(task.poll(), List.of()));
        }
        return records;
    }

    final List<SourceRecord> poll(int atLeast) {
        List<SourceRecord> records = new ArrayList<>();
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(30))
                .until(() -> records.addAll(pollOnce()) && records.size() >= atLeast);
        return records;
    }

    static List<Object> keys(List<SourceRecord> records) {
        return records.stream().map(SourceRecord::key).toList();
    }
}
