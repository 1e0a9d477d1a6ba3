package dev.xshred.transform;

import static dev.xshred.transform.Shredding.XML;
import static dev.xshred.transform.Shredding.note;
import static dev.xshred.transform.Shredding.reason;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.transform.DocumentHeader.Content;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShredXmlTest {
    private static final String LATIN = "<?xml version='1.0' encoding='ISO-8859-1'?>" + XML;
    private static final Instant READ_AT = Instant.parse("2024-03-05T10:00:00.123456Z");
    private static final SourceVersion VERSION = new SourceVersion("column:v", "007");

    private final Shredding shredding = new Shredding("note");

    private static SinkRecord record(Object key, Object value) {
        return new SinkRecord(
                "t", 0, null, key, value instanceof Struct struct ? struct.schema() : null, value, 0, 5L, null);
    }

    private static SourceRecord ours(Object value, Content content, Finding refusal, Map<String, String> source) {
        SourceRecord record = new SourceRecord(null, null, "t", null, Schema.STRING_SCHEMA, "1", null, value);
        record.headers()
                .addString(
                        DocumentHeader.NAME,
                        new DocumentHeader("1", VERSION, READ_AT, content, refusal, source, 20_000).encode());
        return record;
    }

    @Test
    void takesTextOrBytes() {
        byte[] bytes = LATIN.getBytes(ISO_8859_1);
        for (Object value : List.of(LATIN, bytes, ByteBuffer.wrap(bytes).asReadOnlyBuffer())) {
            Change change = shredding.change(record("k", value));

            assertThat(note(change)).isEqualTo("é");
            assertThat(change.sourceKey()).isEqualTo("k");
            assertThat(change.readAt()).isEqualTo(Instant.ofEpochMilli(5));
        }
    }

    @Test
    void takesAFieldOfAStructOrMap() {
        Schema schema =
                SchemaBuilder.struct().field("Doc", Schema.STRING_SCHEMA).build();

        assertThat(note(new Shredding("note", "field", "doc").change(record("k", new Struct(schema).put("Doc", XML)))))
                .isEqualTo("é");
        Change nested = new Shredding("note", "field", "body.doc", "key.field", "nr")
                .change(record(null, Map.of("nr", 12L, "body", Map.of("doc", XML))));
        assertThat(note(nested)).isEqualTo("é");
        assertThat(nested.sourceKey()).isEqualTo("12");
    }

    @Test
    void aNullFieldNeverTakesItsDefault() {
        Schema schema = SchemaBuilder.struct()
                .field(
                        "doc",
                        SchemaBuilder.string().optional().defaultValue(XML).build())
                .build();

        assertThat(reason(new Shredding("note", "field", "doc").change(record("k", new Struct(schema))))
                        .message())
                .contains("null");
    }

    @Test
    void spellsAKeyAlikeWhateverConverterReadIt() {
        Struct struct = new Struct(SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA)).put("id", 1);
        for (Object key : List.of(
                "1",
                1,
                1L,
                "1".getBytes(UTF_8),
                struct,
                Map.of("id", 1L),
                "{\"id\":1}",
                "{\"id\": 1.00}".getBytes(UTF_8))) {
            assertThat(shredding.change(record(key, XML)).sourceKey()).isEqualTo("1");
        }
        assertThat(shredding.change(record("{not json}", XML)).sourceKey()).isEqualTo("{not json}");
        assertThat(shredding.change(record(new byte[] {-1}, XML)).sourceKey())
                .isNotEqualTo(shredding.change(record(new byte[] {-2}, XML)).sourceKey());
    }

    @Test
    void rejectsWhatItCannotReadAndSaysWhy() {
        Shredding withField = new Shredding("note", "field", "doc");

        assertThat(reason(shredding.change(record("k", 17))).message()).contains("Integer");
        assertThat(reason(shredding.change(record("k", Map.of("doc", XML)))).message())
                .contains("'field'");
        assertThat(reason(withField.change(record("k", Map.of("body", XML)))).message())
                .contains("no field doc");
        assertThat(reason(shredding.change(record(null, null))).message()).contains("null");
        Change.Upsert malformed = (Change.Upsert) shredding.change(record("k", "<order>"));
        assertThat(reason(malformed).message()).contains("line 1");
        assertThat(malformed.xml()).isEqualTo(Xml.of("<order>"));
    }

    @Test
    void readsJsonThatJsonConverterWouldNot() {
        String large = XML.replace("</order>", " ".repeat(20_000_001) + "</order>");
        Schema schema =
                SchemaBuilder.struct().field("doc", Schema.STRING_SCHEMA).build();
        SinkRecord record = Route.JSON_READ_AS_BYTES.deliver(record(null, new Struct(schema).put("doc", large)));

        assertThat(note(new Shredding("note", "field", "doc").change(record))).isEqualTo("é");
    }

    @Test
    void unwrapsASchemaThatTheSinkDidNotExpect() {
        Map<String, Object> schema = Map.of("type", "string");

        Change change = shredding.change(
                record(Map.of("schema", schema, "payload", "k"), Map.of("schema", schema, "payload", XML)));

        assertThat(change.sourceKey()).isEqualTo("k");
        assertThat(note(change)).isEqualTo("é");
    }

    @Test
    void limitsAreSettings() {
        assertThat(reason(new Shredding("note", "max.document.bytes", "10").change(record("k", XML)))
                        .message())
                .contains("10");
        assertThat(reason(new Shredding("note", "max.depth", "1").change(record("k", XML)))
                        .message())
                .contains("1");
    }

    @Test
    void aBadContractOrTypeIsRefusedByTheDefinition() {
        Map<String, String> settings = Map.of(
                "contract", Shredding.contract("note").replace("\"text\"", "\"txet\""), "field.types", "a:Money");

        var values = new ShredXml<SinkRecord>().config().validateAll(settings);

        assertThat(values.get("contract").errorMessages())
                .singleElement()
                .asString()
                .contains("note", "txet");
        assertThat(values.get("field.types").errorMessages())
                .singleElement()
                .asString()
                .contains("MicroTimestamp");
    }

    @Test
    void isInTheServiceManifest() {
        ServiceLoader<?> transforms = ServiceLoader.load(Transformation.class);
        assertThat(transforms).anyMatch(ShredXml.class::isInstance);
    }

    @ParameterizedTest
    @ValueSource(strings = {"007", "1.10", "2024-03-05", "{\"a\":[1]}", "a=b&c %2B+é\\", "null", "true", ""})
    void ourHeaderCarriesColumnsUnbent(String column) {
        Map<String, String> source = new HashMap<>(Map.of("branch", column));
        source.put("a=&", null);
        SinkRecord delivered = Route.JSON_WITHOUT_SCHEMAS.deliver(ours(XML, Content.TEXT, null, source));

        Change.Upsert change = (Change.Upsert) new Shredding("$source.Branch").change(delivered);

        assertThat(note(change)).isEqualTo(column);
        assertThat(change.source()).isEqualTo(Map.of("Branch", column));
        assertThat(((Change.Upsert) new Shredding("$source.other").change(delivered)).source())
                .as("a rejected document's")
                .isEqualTo(source);
        assertThat(change.version()).isEqualTo(VERSION);
        assertThat(change.readAt()).isEqualTo(READ_AT);
    }

    @Test
    void ourHeaderSaysHowToReadTheValue() {
        Finding refusal = Finding.of("limit", "40 MB");

        assertThat(note(shredding.change(ours(LATIN.getBytes(UTF_8), Content.TEXT, null, Map.of()))))
                .isEqualTo("é");
        assertThat(note(shredding.change(ours(LATIN.getBytes(ISO_8859_1), Content.BINARY, null, Map.of()))))
                .isEqualTo("é");
        assertThat(reason(shredding.change(ours(LATIN, Content.BINARY, null, Map.of())))
                        .message())
                .contains("ByteArrayConverter");
        assertThat(reason(shredding.change(ours("", Content.NONE, null, Map.of())))
                        .message())
                .contains("null");
        assertThat(reason(shredding.change(ours("", Content.NONE, refusal, Map.of()))))
                .isEqualTo(refusal);
    }

    @ParameterizedTest
    @EnumSource
    void aRowSetFromTheSourcesChainCanBeShreddedAgain(Route route) {
        SinkRecord delivered = route.deliver(shredding.transform(ours(XML, Content.TEXT, null, Map.of())));

        assertThat(note(shredding.read(delivered))).isEqualTo("é");
        Change again = new Shredding("@id").change(delivered);
        assertThat(note(again)).isEqualTo("7");
        assertThat(again.version()).isEqualTo(VERSION);
    }

    @Test
    void aRowSetInTheSourcesChainNeverOutgrowsTheProducer() {
        String padded = XML.replace("</order>", "<!--" + "\"".repeat(9_000) + "--></order>");
        SourceRecord rowsAlone = shredding.transform(ours(padded, Content.TEXT, null, Map.of()));
        SourceRecord neither =
                shredding.transform(ours(XML.replace("é", "\"".repeat(9_000)), Content.TEXT, null, Map.of()));

        assertThat(note(shredding.read(rowsAlone))).isEqualTo("é");
        assertThat(reason(shredding.read(neither)).code()).isEqualTo("record_too_large");
        for (SourceRecord record : List.of(rowsAlone, neither)) {
            assertThat(Route.JSON_WITH_SCHEMAS.serialize(new SchemaAndValue(record.valueSchema(), record.value())))
                    .hasSizeLessThan(20_000);
        }
    }
}
