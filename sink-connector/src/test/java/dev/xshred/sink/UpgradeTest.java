package dev.xshred.sink;

import static dev.xshred.database.load.Shop.order;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.xshred.database.FormatOneFiles;
import dev.xshred.database.postgres.TestPostgres;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.header.ConnectHeaders;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A task takes over the topics and the target of xshred 0.1.0. */
class UpgradeTest {
    private static final String ROW_SETS = "rowsets";

    @RegisterExtension
    final TestPostgres database = new TestPostgres();

    @ParameterizedTest
    @CsvSource({"shop, orders", "events, events", "rowsets, rowsets"})
    void resumesAtTheStoredOffsetAndWritesNothingAgain(String pipeline, String topic) {
        FormatOneFiles.installTarget(database);
        // Every write of an entry shows in its xmin. Waiting documents are run again on purpose.
        String entries = "SELECT pipeline, source_key, xmin FROM xshred_documents WHERE source_key"
                + " NOT IN ('one', 'three', 'four', 'twin') ORDER BY 1, 2";
        List<String> before = database.query(entries);
        Driver.Log log = log(topic);
        long last = log.end - 1;

        try (Driver driver = start(pipeline, log)) {
            driver.catchUp();

            assertThat(driver.seeks).containsOnly(last);
        }

        assertThat(database.query(entries)).isEqualTo(before);
        assertThat(database.query("SELECT generation FROM xshred_offsets")).containsOnly("0");
        assertThat(database.query("SELECT code FROM xshred_findings")).doesNotContain("possible_gap");
    }

    @Test
    void loadsNewRecordsAndTheDocumentsThatWereStuck() {
        FormatOneFiles.installTarget(database);

        try (Driver driver = start("shop", log("orders").add("new", order(50, "new")))) {
            driver.catchUp();

            assertThat(database.query("SELECT note FROM orders WHERE order_id = 50"))
                    .containsExactly("new");
            awaitUntangled();
        }
    }

    @ParameterizedTest
    @CsvSource({"shop, orders", "events, events", "rowsets, rowsets"})
    void changesNothingInAReplay(String pipeline, String topic) {
        FormatOneFiles.installTarget(database);
        try (Driver driver = start("shop", log("orders"))) {
            driver.catchUp();
            awaitUntangled();
        }
        List<String> before = rowsAndStatuses();
        database.execute("UPDATE xshred_offsets SET next_offset = 0");

        try (Driver driver = start(pipeline, log(topic))) {
            driver.catchUp();

            assertThat(driver.seeks).contains(0L);
        }

        assertThat(rowsAndStatuses()).isEqualTo(before);
    }

    @Test
    void fillsANewTargetFromTheOldRecords() {
        Map.of("shop", "orders", "events", "events", ROW_SETS, ROW_SETS).forEach((pipeline, topic) -> {
            try (Driver driver = start(pipeline, log(topic))) {
                driver.catchUp();
            }
        });

        assertThat(database.query("SELECT * FROM orders"))
                .contains("2|good", "5|last good", "100|snapshot", "101|v2", "102|v1", "201|v1", "202|v1");
        assertThat(database.query("SELECT * FROM line")).containsExactlyInAnyOrder("2|1|pen", "201|1|pen");
        assertThat(database.query("SELECT pipeline, code FROM xshred_findings WHERE source_key = 'bad'"))
                .containsExactlyInAnyOrder("shop|too_long", "rowsets|invalid");
    }

    private void awaitUntangled() {
        await().untilAsserted(() -> assertThat(database.query("SELECT order_id, contact_id FROM contact"))
                .containsExactlyInAnyOrder("1|30", "1|40", "3|10", "4|11"));
    }

    private List<String> rowsAndStatuses() {
        return Stream.of(
                        "SELECT xmin, * FROM orders",
                        "SELECT xmin, * FROM line",
                        "SELECT xmin, * FROM contact",
                        "SELECT pipeline, source_key, status, document_key FROM xshred_documents")
                .flatMap(query -> database.query(query).stream().sorted())
                .toList();
    }

    private Driver start(String pipeline, Driver.Log log) {
        Map<String, String> settings = new HashMap<>(Map.of("name", pipeline, "pipeline", pipeline));
        settings.put("connection.url", database.settings().url());
        settings.put("connection.user", "postgres");
        settings.put("contract", FormatOneFiles.contract());
        settings.put("transforms.shred.field", "xml");
        settings.put("transforms", pipeline.equals(ROW_SETS) ? "" : "shred");
        return new Driver(settings, log);
    }

    private static Driver.Log log(String topic) {
        Driver.Log log = new Driver.Log();
        log.partition = new TopicPartition(topic, 0);
        for (Map<String, Object> stored : FormatOneFiles.list("topics.json", topic)) {
            SchemaAndValue key = convert(topic, stored.get("key"));
            SchemaAndValue value = convert(topic, stored.get("value"));
            ConnectHeaders headers = new ConnectHeaders();
            ((Map<?, ?>) stored.get("headers"))
                    .forEach((name, text) -> headers.addString((String) name, (String) text));
            long offset = ((Number) stored.get("offset")).longValue();
            log.records.put(
                    offset,
                    new SinkRecord(
                            topic,
                            0,
                            key.schema(),
                            key.value(),
                            value.schema(),
                            value.value(),
                            offset,
                            (Long) stored.get("timestamp"),
                            TimestampType.CREATE_TIME,
                            headers));
            log.end = offset + 1;
        }
        return log;
    }

    /** Row sets went through JsonConverter, and the rest as bytes. */
    private static SchemaAndValue convert(String topic, Object text) {
        byte[] bytes = ((String) text).getBytes(UTF_8);
        if (!topic.equals(ROW_SETS)) {
            return new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, bytes);
        }
        try (JsonConverter converter = new JsonConverter()) {
            converter.configure(Map.of("schemas.enable", false), false);
            return converter.toConnectData(topic, bytes);
        }
    }
}
