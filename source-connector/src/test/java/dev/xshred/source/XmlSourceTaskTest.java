package dev.xshred.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.transform.DocumentHeader;
import dev.xshred.transform.DocumentHeader.Content;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class XmlSourceTaskTest extends ConnectorFixture {
    private void follow() {
        set("mode", "incrementing", "version.column", "version");
    }

    @Test
    void aFullRunResumesAndThenHappensNoMore() throws InterruptedException {
        insert(1, 4);
        restart(1);
        List<SourceRecord> first = poll(4);
        assertThat(first.get(0).value()).isEqualTo("<d>1</d>");

        offsets.commit(first.subList(0, 2));
        restart(1);
        List<SourceRecord> rest = poll(2);
        assertThat(keys(rest)).containsExactly("3", "4");

        offsets.commit(rest);
        insert(5, 5);
        assertThat(pollOnce()).isEmpty();
        restart(2);
        assertThat(pollOnce()).isEmpty();
    }

    @Test
    void aScheduleRepeatsTheRun() {
        insert(1, 2);
        set("schedule", "* * * * * *");
        restart(1);

        List<SourceRecord> records = poll(4);

        assertThat(keys(records)).containsExactly("1", "2", "1", "2");
        assertThat(runStarted(records.get(2)).getEpochSecond())
                .isGreaterThan(runStarted(records.get(1)).getEpochSecond());
    }

    private static Instant runStarted(SourceRecord record) {
        return Instant.parse((String) record.sourceOffset().get("run_started"));
    }

    @Test
    void aScheduledDeltaWaitsForItsTime() throws InterruptedException {
        insert(1, 2);
        follow();
        set("schedule", "0 0 29 2 *");
        restart(1);

        assertThat(pollOnce()).isEmpty();
    }

    @Test
    void storedOffsetsComeBeforeTheStartingMark() {
        insert(1, 4);
        follow();
        set("version.after", "2");
        restart(1);
        List<SourceRecord> records = poll(2);
        assertThat(keys(records)).containsExactly("3", "4");

        offsets.commit(records);
        database.execute("UPDATE docs SET version = DEFAULT WHERE id = 1");
        restart(1);

        assertThat(keys(poll(1))).containsExactly("1");
    }

    @Test
    void anotherNumberOfTasksGoesOnFromTheSlowestFormerOne() {
        insert(1, 30);
        follow();
        restart(3);
        List<SourceRecord> records = poll(30);
        assertThat(keys(records)).hasSize(30).doesNotHaveDuplicates();
        List<SourceRecord> acknowledged = records.stream()
                .filter(record -> Integer.parseInt((String) record.key()) <= 20)
                .toList();
        offsets.commit(acknowledged);

        restart(2);

        assertThat(keys(poll(10)))
                .contains("21", "22", "23", "24", "25", "26", "27", "28", "29", "30")
                .doesNotContain("1", "2", "3")
                .doesNotHaveDuplicates();
    }

    @Test
    void anotherDatabaseIsReadAfreshOrFromItsMark() throws SQLException {
        insert(1, 3);
        follow();
        restart(1);
        offsets.commit(poll(3));
        String name = database.schema() + "_other";
        database.execute("CREATE DATABASE " + name);
        String url = database.settings().url().replaceFirst("/postgres\\?.*", "/" + name);
        try (Connection other = new ConnectionSettings(url, "postgres", null).open();
                Statement statement = other.createStatement()) {
            statement.execute("CREATE TABLE docs (id int PRIMARY KEY, doc text, version bigserial)");
            statement.execute("INSERT INTO docs SELECT n, '<d/>' FROM generate_series(11, 14) n");
        }

        set("connection.url", url);
        restart(1);
        assertThat(keys(poll(1))).containsExactly("11", "12", "13", "14");

        set("version.after", "2");
        restart(1);
        assertThat(keys(poll(1))).containsExactly("13", "14");
    }

    @Test
    void anotherLoginOrPropertyGoesOnAndLeavesNoPasswordInTheOffsets() {
        insert(1, 2);
        follow();
        restart(1);
        offsets.commit(poll(2));
        String login = database.schema() + "_login";
        database.execute("CREATE ROLE " + login + " LOGIN IN ROLE postgres, pg_read_all_stats");
        insert(3, 3);

        set("connection.url", database.settings().url() + "&password=hunter2&connectTimeout=20");
        set("connection.user", login, "connection.password", "hunter2");
        restart(1);

        List<SourceRecord> records = poll(1);
        assertThat(keys(records)).containsExactly("3");
        assertThat(records.get(0).sourcePartition() + " " + records.get(0).sourceOffset())
                .doesNotContain("hunter2");
    }

    @Test
    void aRestoredSourceIsReadAgainThoughItHasPassedTheOffset() {
        insert(1, 2);
        follow();
        restart(1);
        offsets.commit(poll(2));
        database.execute("TRUNCATE docs RESTART IDENTITY");
        insert(5, 7);

        restart(1);

        assertThat(keys(poll(4))).containsExactly("5", "5", "6", "7");
    }

    @Test
    void aWiderKeyRangeIsReadFromItsStart() {
        insert(1, 4);
        follow();
        set("key.from", "3");
        restart(1);
        offsets.commit(poll(2));

        set("key.from", "2");
        restart(1);

        assertThat(keys(poll(3))).containsExactly("2", "3", "4");
    }

    @Test
    void nullAndOversizedDocumentsTravelAsSmallMarkedRecords() {
        database.execute(
                "INSERT INTO docs (id, doc) VALUES (1, NULL), (2, repeat('x', 30000)), (3, repeat('€', 6600)), (4, repeat('x', 18000)), (5, '')");
        set("max.document.bytes", "25000");
        set("value.converter", "StringConverter");
        restart(1);

        List<SourceRecord> records = poll(5);

        assertThat(records)
                .extracting(record -> ((String) record.value()).length())
                .containsExactly(0, 0, 0, 18000, 0);
        List<DocumentHeader> headers = records.stream().map(DocumentHeader::of).toList();
        assertThat(headers)
                .extracting(DocumentHeader::content)
                .containsExactly(Content.NONE, Content.NONE, Content.NONE, Content.TEXT, Content.TEXT);
        assertThat(headers)
                .extracting(header ->
                        header.refusal() == null ? null : header.refusal().code())
                .containsExactly(null, "limit", "record_too_large", null, null);
    }

    @Test
    void escapingCountsUnderAnyOtherConverter() {
        database.execute("INSERT INTO docs (id, doc) VALUES (1, repeat('\"', 12000))");
        restart(1);

        assertThat(DocumentHeader.of(poll(1).get(0)).refusal().code()).isEqualTo("record_too_large");
    }

    @Test
    void textIsUtf8ForAConverterOfBytes() {
        database.execute("INSERT INTO docs (id, doc) VALUES (1, '<é/>')");
        set("value.converter", "org.apache.kafka.connect.converters.ByteArrayConverter");
        restart(1);

        SourceRecord record = poll(1).get(0);

        assertThat(record.value()).isEqualTo("<é/>".getBytes(UTF_8));
        assertThat(DocumentHeader.of(record).content()).isEqualTo(Content.TEXT);
    }

    @Test
    void outlastsALostConnectionButStopsForADroppedTable() {
        insert(1, 1);
        follow();
        restart(1);
        poll(1);

        database.execute(
                "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND backend_type = 'client backend'");
        insert(2, 2);
        assertThat(keys(poll(1))).containsExactly("2");

        database.execute("DROP TABLE docs");
        assertThatThrownBy(() -> poll(1)).isInstanceOf(ConnectException.class).hasMessageContaining("docs");
    }

    @Test
    void aFailingQueryQuotesNoValue() {
        database.execute("INSERT INTO docs (id, doc) VALUES (1, 'secret')");
        set("table", null, "query", "SELECT id, doc, doc::int AS n FROM docs");
        restart(1);

        assertThatThrownBy(() -> poll(1))
                .hasMessageContaining("22P02")
                .satisfies(e -> assertThat(Utils.stackTrace(e)).doesNotContain("secret"));
    }
}
