package dev.xshred.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XmlSourceConnectorTest extends ConnectorFixture {
    private final XmlSourceConnector connector = new XmlSourceConnector();

    private List<String> faults() {
        return connector.validate(settings).configValues().stream()
                .flatMap(value -> value.errorMessages().stream().map(message -> value.name() + " <- " + message))
                .toList();
    }

    @Test
    void acceptsASoundSetUp() {
        set("mode", "Incrementing", "version.column", "VERSION", "schedule", "*/5 * * * *", "query", " ");

        assertThat(faults()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            producer.override.max.request.size |                  | producer.override.max.request.size | max.message.bytes
            errors.tolerance | all                                | errors.tolerance | drops a record
            query            | SELECT 1                           | table            | one of table and query
            table            | absent                             | table            | does not exist
            key.column       | nr                                 | key.column       | its columns are id, doc, version
            key.column       | ''                                 | key.column       | tell one row from another
            xml.column       | version                            | xml.column       | text, xml or binary
            topic            | my docs                            | topic            | not a valid topic name
            mode             | incrementing                       | version.column   | the key column itself
            mode             | rowversion                         | version.column   | needs version.column
            version.column   | version                            | version.column   | mode full does not use
            version.zone     | Oslo                               | version.zone     | Europe/Oslo
            schedule         | nightly                            | schedule         | 30 2 * * MON-FRI
            emit             | rows                               | contract         | needs a contract
            connection.url   | jdbc:other:db?password=hunter2     | connection.url   | jdbc:postgresql:
            connection.user  | nobody                             | connection.url   | nobody
            """)
    void namesThePlaceAndTheRemedy(String setting, String value, String place, String remedy) {
        set(setting, value, "connection.password", "hunter2");

        assertThat(faults())
                .singleElement()
                .asString()
                .startsWith(place + " <- ")
                .contains(remedy)
                .doesNotContain("hunter2");
    }

    @Test
    void rowsForOtherSinksCannotHaveWhatOnlyADatabaseKnows() {
        set("emit", "rows", "contract", "../contracts/trade.json");

        assertThat(faults())
                .anyMatch(
                        fault -> fault.startsWith(
                                "contract <- contract: emit=rows has no target database, so it cannot generate the \"id\" of trade"));
    }

    @Test
    void aBinaryColumnNeedsAConverterOfBytes() {
        database.execute("ALTER TABLE docs ALTER doc TYPE bytea USING NULL");
        assertThat(faults()).singleElement().asString().contains("ByteArrayConverter");

        set("value.converter", "ByteArrayConverter");
        assertThat(faults()).isEmpty();
    }

    @Test
    void doesNotStartWhereRecordsCouldBeDropped() {
        set("errors.tolerance", "all");

        assertThatThrownBy(() -> connector.start(settings)).hasMessageContaining("errors.tolerance");
    }

    @Test
    void takesOnlyOffsetsThatATaskCanUse() {
        insert(1, 2);
        set("mode", "incrementing", "version.column", "version");
        restart(1);
        SourceRecord record = poll(2).get(0);
        Map<String, ?> partition = record.sourcePartition();

        assertThat(partition)
                .isEqualTo(Map.of(
                        "source",
                        "database=" + database.settings().database()
                                + " table=docs key=id xml=doc mode=incrementing version=version task=1/1"));
        assertThat(record.sourceOffset())
                .containsOnlyKeys(
                        "format",
                        "version",
                        "key.1",
                        "complete",
                        "run_started",
                        "lineage",
                        "last.key",
                        "last.version",
                        "last.content",
                        "tail.from",
                        "tail.to",
                        "tail.rows");
        assertThat(alter(partition, record.sourceOffset())).isTrue();
        assertThat(alter(partition, Map.of("format", 1L, "version", 7L, "complete", true)))
                .isTrue();
        assertThat(alter(Map.of("any", "thing"), null)).isTrue();
        assertThatThrownBy(() -> alter(Map.of("any", "thing"), record.sourceOffset()))
                .hasMessageContaining("task=1/1");
        assertThatThrownBy(() -> alter(partition, Map.of("format", 2, "complete", true)))
                .hasMessageContaining("format");
        assertThatThrownBy(() -> alter(partition, Map.of("format", 1, "complete", true)))
                .hasMessageContaining("a version");
        assertThatThrownBy(() -> alter(partition, Map.of("format", 1, "complete", true, "version", "x")))
                .hasMessageContaining("whole number");
    }

    private boolean alter(Map<String, ?> partition, Map<String, ?> offset) {
        return connector.alterOffsets(settings, Collections.singletonMap(partition, offset));
    }

    @Test
    void theManualNamesEverySetting() throws IOException {
        String manual = Files.readString(Path.of("..", "docs", "settings.md"));

        assertThat(connector.config().names()).allMatch(name -> manual.contains("`" + name + "`"));
    }

    @Test
    void isInTheServiceManifest() {
        assertThat(ServiceLoader.load(SourceConnector.class)).anyMatch(XmlSourceConnector.class::isInstance);
    }
}
