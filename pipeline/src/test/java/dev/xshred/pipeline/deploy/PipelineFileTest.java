package dev.xshred.pipeline.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.ContractException;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.PipelineFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The connectors that a pipeline's file stands for. */
class PipelineFileTest {
    private static final String PIPELINE = """
            {
              "xshred": 1,
              "contract": "orders.json",
              "source": {
                "connection.url": "jdbc:postgresql://shop/shop", "connection.password": "${env:SHOP}",
                "table": "orders_xml", "key.column": ["region", "id"], "xml.column": "xml", "version.after": 1200
              },
              "target": { "connection.url": "jdbc:sqlserver://dw;password={${file:/etc/dw:password}}" }
            }
            """;

    @TempDir
    private Path folder;

    @BeforeEach
    void writeContract() throws IOException {
        Files.writeString(folder.resolve("orders.json"), """
                {"xshred": 1, "root": "/order",
                 "tables": {"orders": {"key": ["id"], "columns": {"id": {"from": "@id", "type": "int"}}}}}
                """);
    }

    @Test
    void bothConnectorsAgreeOnTheTopicAndTheContract() throws IOException {
        JsonNode connectors = connectors(PIPELINE);
        JsonNode source = connectors.get(0).get("config");
        JsonNode sink = connectors.get(1).get("config");

        assertThat(connectors.findValuesAsString("name")).containsExactly("orders-source", "orders-sink");
        assertThat(source.get("topic")).isEqualTo(sink.get("topics"));
        assertThat(source.get("key.column").asString()).isEqualTo("region,id");
        assertThat(source.get("version.after").asString()).isEqualTo("1200");
        assertThat(source.get("connection.password").asString()).isEqualTo("${env:SHOP}");
        assertThat(source.get("topic.creation.default.cleanup.policy").asString())
                .isEqualTo("compact");
        assertThat(sink.get("consumer.override.isolation.level").asString()).isEqualTo("read_committed");
        assertThat(sink.has("contract")).as("a second copy").isFalse();
        assertThat(Contracts.load(sink.get("transforms.shred.contract").asString())
                        .fingerprint())
                .isEqualTo(Contracts.load(folder.resolve("orders.json")).fingerprint());
    }

    @Test
    void everyLimitOnTheWayIsAboveTheDocumentLimit() throws IOException {
        JsonNode connectors =
                connectors(PIPELINE.replace("\"xshred\": 1,", "\"xshred\": 1, \"max.document.bytes\": 80000000,"));
        JsonNode source = connectors.get(0).get("config");

        long request = source.get("producer.override.max.request.size").asLong();
        assertThat(request).isGreaterThan(80_000_000);
        assertThat(source.get("producer.override.buffer.memory").asLong()).isGreaterThan(request);
        assertThat(source.get("topic.creation.default.max.message.bytes").asLong())
                .isGreaterThan(request);
        assertThat(connectors
                        .at("/1/config/transforms.shred.max.document.bytes")
                        .asLong())
                .isEqualTo(80_000_000);
    }

    @Test
    void withoutASourceThereIsOnlyASinkAndItsOwnSettingsWin() throws IOException {
        JsonNode connectors = connectors("\uFEFF" + """
                {
                  "xshred": 1, "contract": "orders.json", // Debezium fills the topic.
                  "topic": "shop.public.orders",
                  "transform": {"field": "xml"},
                  "target": {"connection.url": "jdbc:postgresql://dw/dw", "tasks.max": 8},
                }
                """);

        assertThat(connectors).hasSize(1);
        JsonNode sink = connectors.get(0).get("config");
        assertThat(sink.get("tasks.max").asString()).isEqualTo("8");
        assertThat(sink.get("transforms.shred.field").asString()).isEqualTo("xml");
        assertThat(sink.get("value.converter").asString()).endsWith("ByteArrayConverter");
    }

    @Test
    void theSourceSendsTheColumnsThatTheContractReads() throws IOException {
        Files.writeString(folder.resolve("orders.json"), """
                {"xshred": 1, "root": "/order", "tables": {"orders": {"key": ["id"], "columns": {
                  "id": {"from": "@id", "type": "int"}, "shop": {"from": "$source.shop", "type": "text"}}}}}
                """);

        assertThat(connectors(PIPELINE).at("/0/config/source.columns").asString())
                .isEqualTo("shop");
    }

    @Test
    void aDeployedContractCarriesItsSchema() throws IOException {
        Files.writeString(folder.resolve("order.xsd"), "<schema xmlns='http://www.w3.org/2001/XMLSchema'/>");
        Path contract = folder.resolve("orders.json");
        Files.writeString(contract, Files.readString(contract).replace("\"root\"", "\"xsd\": \"order.xsd\", \"root\""));

        String fingerprint = Contracts.load(contract).fingerprint();
        JsonNode sink = connectors(PIPELINE).at("/1/config");
        Files.delete(folder.resolve("order.xsd"));

        assertThat(sink.toString()).doesNotContain(folder.getFileName().toString());
        assertThat(Contracts.load(sink.get("transforms.shred.contract").asString())
                        .fingerprint())
                .isEqualTo(fingerprint);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${env:SHOP}                | s3cret                     | "source.connection.password" holds a password
            {${file:/etc/dw:password}} | s3cret                     | "target.connection.url" holds a password
            "${env:SHOP}"              | s3cret                     | not valid JSON at line 5
            "xshred": 1                | "xshred": 2                | "xshred" must be 1
            "xshred": 1                | "xshred": 1, "sink": {}    | "sink" is unknown
            "xshred": 1                | "xshred": 1, "xshred": 1   | a key is repeated at line 2
            "xshred": 1                | "xshred": 1, "name": "größe" | "name" also names the topic
            "xshred": 1                | "xshred": 1, "partitions": 1.5 | "partitions" must be a whole number
            "table"                    | "topic"                    | "source.topic" is set for the whole pipeline
            orders.json                | missing.json               | missing.json
            """)
    void aMistakeIsRefusedWithItsPlace(String right, String wrong, String message) {
        assertThatThrownBy(() -> connectors(PIPELINE.replace(right, wrong)))
                .isInstanceOfAny(PipelineException.class, ContractException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret")
                .satisfies(refusal -> assertThat(refusal.getMessage().lines()).hasSizeLessThanOrEqualTo(2));
    }

    private JsonNode connectors(String pipeline) throws IOException {
        Path file = Files.writeString(folder.resolve("pipeline.json"), pipeline);
        return JsonMapper.shared()
                .valueToTree(Connectors.of(PipelineFile.read(file).pipeline()));
    }

    @Test
    void aConverterIsKeptFromReplacingNulls() throws IOException {
        JsonNode sink = connectors(
                        PIPELINE.replace(
                                "\"target\": {",
                                "\"target\": {\"key.converter\": \"JsonConverter\", \"value.converter\": \"io.confluent.connect.avro.AvroConverter\","))
                .at("/1/config");
        assertThat(sink.path("key.converter.replace.null.with.default").asString(""))
                .isEqualTo("false");
        assertThat(sink.path("value.converter.ignore.default.for.nullables").asString(""))
                .isEqualTo("true");
    }
}
