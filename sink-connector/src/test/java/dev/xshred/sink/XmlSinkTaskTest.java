package dev.xshred.sink;

import static dev.xshred.database.load.Shop.line;
import static dev.xshred.database.load.Shop.order;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.MemoryBudget;
import dev.xshred.database.load.Shop;
import dev.xshred.database.postgres.TestPostgres;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import javax.management.JMException;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class XmlSinkTaskTest {
    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    private final Map<String, String> settings = new HashMap<>();
    private final List<Driver> drivers = new ArrayList<>();
    private final Driver.Log log =
            new Driver.Log().add("a", order(1, "v1")).add("b", order(2, "v1")).add("a", order(1, "v2"));

    @BeforeEach
    void configure() {
        settings.putAll(Map.of(
                "name",
                "shop",
                "connection.url",
                database.settings().url(),
                "connection.user",
                "postgres",
                "contract",
                Shop.CONTRACT));
    }

    @AfterEach
    void stopTasks() {
        drivers.forEach(Driver::close);
    }

    private Driver start(Driver.Log over) {
        Driver driver = new Driver(settings, over);
        drivers.add(driver);
        return driver;
    }

    private void runOver(Driver.Log over) {
        try (Driver driver = start(over)) {
            driver.catchUp();
        }
    }

    private List<String> orders() {
        return database.query("SELECT * FROM orders ORDER BY 1");
    }

    private static SinkMetricsMXBean metrics() throws JMException {
        return JMX.newMXBeanProxy(ManagementFactory.getPlatformMBeanServer(), metricsName(), SinkMetricsMXBean.class);
    }

    private static ObjectName metricsName() throws JMException {
        return new ObjectName("dev.xshred:type=sink,connector=shop,task=0");
    }

    @Test
    void readsAPartitionThatConnectHasAssignedAndNeverAnnounced() {
        Driver driver = start(log);
        driver.task.close(List.of(Driver.PARTITION));

        driver.catchUp();

        assertThat(orders()).containsExactly("1|v2", "2|v1");
    }

    @Test
    void loadsRejectsCopiesAndCounts() throws JMException {
        settings.put("errors.tolerance", "all");
        // Two versions in one batch would count as loaded and skipped.
        settings.put("batch.size", "1");
        Driver driver = start(
                log.add("c", order(3, "secret".repeat(4))).add("b", null).add("d", order(4, "v1", line(1, "pen"))));

        driver.catchUp();

        assertThat(orders()).containsExactly("1|v2", "2|v1", "4|v1");
        assertThat(driver.deadLetters)
                .singleElement()
                .asString()
                .startsWith("c: Pipeline orders rejected c: too_long")
                .doesNotContain("secret");
        SinkMetricsMXBean metrics = metrics();
        assertThat(List.of(
                        metrics.getDocumentsLoaded(),
                        metrics.getDocumentsRejected(),
                        metrics.getDocumentsDeleted(),
                        metrics.getRows()))
                .containsExactly(4L, 1L, 1L, 5L);
        assertThat(metrics.getRejectionsByCode()).isEqualTo(Map.of("too_long", 1L));
        assertThat(metrics.getNewestDocumentAgeMillis()).isPositive();

        driver.close();
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        assertThat(server.isRegistered(metricsName())).isFalse();
    }

    @Test
    void resumesAtTheLastStoredRecordWithoutWritingItAgain() throws JMException {
        runOver(log);
        Driver driver = start(log.add("c", order(3, "v1")));

        driver.catchUp();

        assertThat(driver.seeks).containsExactly(2L);
        assertThat(metrics().getDocumentsLoaded()).isOne();
    }

    @Test
    void readsARecreatedTopicFromItsStartWhetherShorterOrLonger() {
        runOver(log);

        runOver(new Driver.Log().add("a", order(1, "short")));
        assertThat(orders()).containsExactly("1|short", "2|v1");

        runOver(new Driver.Log().add("b", order(2, "long")).add("c", order(3, "long")));
        assertThat(orders()).containsExactly("1|short", "2|long", "3|long");
    }

    @Test
    void noticesATopicThatIsRecreatedUnderIt() {
        Driver driver = start(log);
        driver.catchUp();

        driver.log = new Driver.Log().add("a", order(1, "new"));
        await().pollInSameThread().untilAsserted(() -> {
            driver.poll();
            assertThat(orders()).containsExactly("1|new", "2|v1");
        });
    }

    @Test
    void noticesALongerTopicThatWasRecreatedDuringASilence() {
        Driver driver = start(log);
        driver.catchUp();

        driver.idle(Duration.ofSeconds(2));
        driver.log = new Driver.Log();
        List.of(3, 4, 5, 6).forEach(id -> driver.log.add("key" + id, order(id, "new")));
        driver.catchUp();

        assertThat(orders()).containsExactly("1|v2", "2|v1", "3|new", "4|new", "5|new", "6|new");
    }

    @Test
    void goesOnAfterASilenceEvenIfTheLastRecordHasExpired() throws JMException {
        Driver driver = start(log);
        driver.catchUp();

        driver.idle(Duration.ofSeconds(2));
        log.add("c", order(3, "v1"));
        driver.catchUp();
        driver.idle(Duration.ofDays(8));
        log.records.clear();
        log.add("d", order(4, "v1"));
        driver.catchUp();

        assertThat(driver.seeks).containsExactly(0L, 2L, 3L);
        assertThat(metrics().getDocumentsLoaded() + metrics().getDocumentsSkipped())
                .as("each record is taken once")
                .isEqualTo(5);
        assertThat(database.query("SELECT code FROM xshred_findings")).isEmpty();
    }

    @Test
    void readsARecreatedTopicThatEndsJustBeforeTheLastRecord() {
        runOver(log);
        Driver driver = start(new Driver.Log().add("a", order(1, "new")).add("b", order(2, "new")));
        driver.awaitClaim();

        driver.idle(Duration.ofMinutes(1));

        await().pollInSameThread().untilAsserted(() -> {
            driver.poll();
            assertThat(orders()).containsExactly("1|new", "2|new");
        });
    }

    @Test
    void loadsARecreatedTopicThatIsFilledLongAfterAReset() {
        runOver(log);
        new XmlSinkConnector().alterOffsets(settings, Map.of());
        Driver driver = start(new Driver.Log());
        driver.awaitClaim();

        driver.idle(Duration.ofMinutes(1));
        driver.log.add("a", order(1, "new"));
        driver.catchUp();

        assertThat(orders()).containsExactly("1|new", "2|v1");
    }

    @Test
    void booksAPossibleGap() {
        runOver(log);
        log.add("c", order(3, "lost"))
                .add("d", order(4, "v1"))
                .records
                .headMap(4L)
                .clear();

        runOver(log);

        assertThat(database.query("SELECT source_key, code FROM xshred_findings"))
                .containsExactly("gap before orders-0@4|possible_gap");
        assertThat(orders()).contains("4|v1");
    }

    @Test
    void replaysAfterAResetWithoutGoingBackToOlderVersions() throws JMException {
        runOver(log);
        database.execute("DELETE FROM orders");

        assertThat(new XmlSinkConnector().alterOffsets(settings, Collections.singletonMap(Driver.PARTITION, null)))
                .isTrue();
        start(log).catchUp();

        assertThat(orders()).containsExactly("1|v2", "2|v1");
        assertThat(metrics().getDocumentsSkipped()).isOne();
    }

    @Test
    void loadsARecreatedTopicAfterAReset() {
        runOver(log);
        new XmlSinkConnector().alterOffsets(settings, Map.of());

        runOver(new Driver.Log().add("a", order(1, "new")));

        assertThat(orders()).containsExactly("1|new", "2|v1");
    }

    @Test
    void startsWhereItIsToldTo() {
        new XmlSinkConnector().alterOffsets(settings, Map.of(Driver.PARTITION, 2L));

        runOver(log);

        assertThat(orders()).containsExactly("1|v2");
    }

    @Test
    void catchesARestoredDatabaseUpWithoutANewRecord() {
        Driver driver = start(log);
        driver.catchUp();
        List<String> tables = List.of("orders", "xshred_documents", "xshred_offsets");
        tables.forEach(table -> database.execute("CREATE TABLE old_" + table + " AS TABLE " + table));
        log.add("c", order(3, "v1"));
        driver.catchUp();

        database.execute(tables.stream()
                .map(table -> "DELETE FROM " + table + "; INSERT INTO " + table + " TABLE old_" + table)
                .collect(Collectors.joining("; ", "BEGIN; ", "; COMMIT")));

        await().pollInSameThread().untilAsserted(() -> {
            driver.poll();
            assertThat(orders()).containsExactly("1|v2", "2|v1", "3|v1");
        });
    }

    @Test
    void writesAndConfirmsNothingOnceFenced() {
        Driver former = start(log);
        former.catchUp();
        start(log);
        log.add("c", order(3, "v1"));

        await().pollInSameThread().until(() -> {
            former.poll();
            return former.paused;
        });

        assertThat(former.committed()).isEqualTo(-1);
        assertThat(orders()).hasSize(2);
    }

    @Test
    void doesNotClaimAPartitionThatItLostWhileItsWriterWasBusy() {
        Driver driver = start(log);
        driver.catchUp();
        List<String> epoch = database.query("SELECT epoch FROM xshred_offsets");
        database.execute("BEGIN", "LOCK TABLE orders");
        log.add("c", order(3, "v1"));
        driver.poll();
        await().pollInSameThread()
                .until(() -> !database.query("SELECT 1 FROM pg_locks WHERE NOT granted")
                        .isEmpty());

        driver.task.open(List.of(Driver.PARTITION));
        driver.revoked = true;
        driver.task.close(List.of(Driver.PARTITION));
        database.execute("COMMIT");
        driver.task.open(List.of(new TopicPartition("other", 0)));
        driver.awaitClaim();

        assertThat(database.query("SELECT epoch FROM xshred_offsets WHERE topic = 'orders'"))
                .isEqualTo(epoch);
    }

    @Test
    void evictsAStuckFormerOwnerEvenWhileItsOwnWriterWaitsBehindIt() {
        Driver former = start(log);
        former.catchUp();
        Driver next = start(log);
        next.catchUp();
        TopicPartition other = new TopicPartition("other", 0);
        former.task.open(List.of(other));
        database.execute("BEGIN", "LOCK TABLE orders IN SHARE MODE");
        String stuck = "SELECT pid FROM pg_locks WHERE NOT granted";
        former.task.put(List.of());
        former.task.put(List.of(former.shredded(new SinkRecord("other", 0, null, "c", null, order(3, "v1"), 0))));
        await().pollInSameThread().until(() -> database.query(stuck).size() == 1);
        String formers = database.query(stuck).get(0);
        log.add("c", order(3, "v2"));
        next.poll();
        await().pollInSameThread().until(() -> database.query(stuck).size() == 2);

        next.task.open(List.of(other));

        await().pollInSameThread().until(() -> !database.query(stuck).contains(formers));
        database.execute("COMMIT");
    }

    @Test
    void pausesInsteadOfBlockingWhileTheDatabaseIsBusy() {
        settings.put("queue.bytes", "1");
        Driver driver = start(log);
        driver.catchUp();
        database.execute("BEGIN", "LOCK TABLE orders");
        log.add("c", order(3, "v1"));

        driver.poll();

        assertThat(driver.paused).isTrue();
        database.execute("COMMIT");
        log.add("d", order(4, "v1"));
        driver.catchUp();
        assertThat(orders()).hasSize(4);
    }

    @Test
    void failsWithoutConfirmingWhenATableIsDropped() {
        Driver driver = start(log);
        driver.catchUp();
        database.execute("DROP TABLE line");
        log.add("c", order(3, "v1", line(1, "pen")));

        assertThatThrownBy(driver::catchUp).isInstanceOf(ConnectException.class).hasMessageContaining("line");

        assertThat(driver.committed()).isEqualTo(3);
        assertThat(driver.deadLetters).isEmpty();
    }

    @Test
    void holdsNothingWhileOtherTasksHaveTheHeapAndThenReadsItAgain() {
        Driver driver = start(log);
        driver.awaitClaim();

        try (MemoryBudget.Lease others = MemoryBudget.ofJvm().draining()) {
            others.resize(Runtime.getRuntime().maxMemory());
            driver.poll();

            assertThat(driver.paused).isTrue();
            assertThat(driver.seeks).endsWith(0L);
            assertThat(driver.committed()).isZero();
        }
        driver.catchUp();

        assertThat(orders()).hasSize(2).first().asString().contains("v2");
    }

    @Test
    void failsOnARecordThatIsNoRowSet() {
        Driver driver = start(log);

        assertThatThrownBy(() -> driver.task.put(List.of(log.records.get(0L))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("ShredXml");
    }
}
