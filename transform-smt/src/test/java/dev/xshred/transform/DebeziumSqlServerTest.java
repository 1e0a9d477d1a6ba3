package dev.xshred.transform;

import static dev.xshred.transform.Shredding.note;
import static dev.xshred.transform.Shredding.reason;
import static dev.xshred.transform.SqlServerEvents.COMMIT;
import static dev.xshred.transform.SqlServerEvents.ID;
import static dev.xshred.transform.SqlServerEvents.READ_AT;
import static dev.xshred.transform.SqlServerEvents.XML;
import static dev.xshred.transform.SqlServerEvents.column;
import static dev.xshred.transform.SqlServerEvents.placeholder;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.change.Change;
import io.debezium.relational.Column;
import io.debezium.transforms.ExtractNewRecordState;
import java.math.BigDecimal;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import microsoft.sql.DateTimeOffset;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class DebeziumSqlServerTest {
    private static final String DOCUMENT = Shredding.XML;
    private static final Column TEXT = column("remark", "nvarchar", Types.NVARCHAR, Integer.MAX_VALUE, 0);

    private final SqlServerEvents events = new SqlServerEvents(List.of("id"), ID, XML, TEXT);
    private final Shredding shredding = new Shredding("note", "field", "doc");

    @ParameterizedTest
    @EnumSource
    void takesTheDocumentOnlyFromTheRowAsItIsNow(Route route) {
        for (SourceRecord event : List.of(
                events.snapshot(1, DOCUMENT, null),
                events.create(COMMIT, COMMIT, 1, 1, DOCUMENT, null),
                events.update(new Object[] {1, placeholder(), null}, 1, DOCUMENT, placeholder()))) {
            Change.Upsert change = (Change.Upsert) shredding.change(route.deliver(event));

            assertThat(note(change)).isEqualTo("é");
            assertThat(change.sourceKey()).isEqualTo("1");
            assertThat(change.readAt()).isEqualTo(READ_AT);
            assertThat(change.source())
                    .as("columns that the contract does not read")
                    .isEmpty();
        }
    }

    @Test
    void findsTheOnlyXmlColumnByItsSchema() {
        assertThat(note(new Shredding("note").change(events.snapshot(1, DOCUMENT, "x"))))
                .isEqualTo("é");
        assertThat(note(new Shredding("note", "field", "after.doc").change(events.snapshot(1, DOCUMENT, "x"))))
                .isEqualTo("é");
    }

    @ParameterizedTest
    @EnumSource
    void aKeyChangeIsADeleteAndThenANewDocument(Route route) {
        Change delete = shredding.change(route.deliver(events.delete(1, null, null)));
        Change tombstone = shredding.change(route.deliver(events.tombstone(1, null, null)));
        Change create = shredding.change(route.deliver(events.create(COMMIT, COMMIT, 2, 2, DOCUMENT, null)));

        assertThat(delete).isEqualTo(new Change.Delete("1", delete.version(), READ_AT));
        assertThat(tombstone).isEqualTo(new Change.Delete("1", null, READ_AT));
        assertThat(create.sourceKey()).isEqualTo("2");
        assertThat(create.version().counter()).isEqualTo(delete.version().counter());
    }

    @Test
    void versionsCountByTheCommitAlone() {
        String early = "00000009:00000001:0001";
        String late = "0000000a:00000001:0001";

        List<String> positions = Stream.of(
                        events.create(early, early, 9, 1, DOCUMENT, null),
                        events.create(early, early, 10, 1, DOCUMENT, null),
                        events.create(early, late, 1, 1, DOCUMENT, null),
                        events.create(late, early, 1, 1, DOCUMENT, null))
                .map(event -> shredding.change(event).version().counter())
                .toList();

        assertThat(positions).containsExactly(early, early, early, late);
        assertThat(shredding.change(events.snapshot(1, DOCUMENT, null)).version())
                .matches(version ->
                        version.counter().isEmpty() && version.commitTime().isEmpty());
    }

    @ParameterizedTest
    @EnumSource
    void thePlaceholderIsNeverData(Route route) {
        Object[] before = {1, null, null};
        Shredding readsSource = new Shredding("$source.remark", "field", "doc");
        SqlServerEvents binary =
                new SqlServerEvents(List.of("id"), ID, column("doc", "image", Types.LONGVARBINARY, 0, 0));

        assertThat(shredding.change(route.deliver(events.update(before, 1, placeholder(), "x"))))
                .isInstanceOf(Change.Unchanged.class);
        assertThat(shredding.change(route.deliver(
                        binary.update(new Object[] {1, null}, 1, placeholder().getBytes(UTF_8)))))
                .isInstanceOf(Change.Unchanged.class);
        assertThat(reason(readsSource.change(route.deliver(events.update(before, 1, placeholder(), "x"))))
                        .code())
                .isEqualTo("unavailable_value");
        assertThat(reason(readsSource.change(route.deliver(events.update(before, 1, DOCUMENT, placeholder()))))
                        .message())
                .contains("remark");
    }

    @ParameterizedTest
    @EnumSource
    void readsABinaryDocument(Route route) {
        SqlServerEvents binary =
                new SqlServerEvents(List.of("id"), ID, column("doc", "varbinary", Types.VARBINARY, 0, 0));
        SourceRecord event = binary.snapshot(1, DOCUMENT.getBytes(UTF_16));

        assertThat(note(new Shredding("note", "field", "doc", "field.types", "doc:Bytes").change(route.deliver(event))))
                .isEqualTo("é");
    }

    @ParameterizedTest
    @EnumSource
    void aCompositeKeyIsInTheOrderOfItsNames(Route route) {
        SqlServerEvents composite =
                new SqlServerEvents(List.of("Region", "id"), column("Region", "varchar", Types.VARCHAR, 9, 0), ID, XML);

        assertThat(shredding
                        .change(route.deliver(composite.snapshot("a|", 1, DOCUMENT)))
                        .sourceKey())
                .isEqualTo("1|a\\|");
    }

    @Test
    void aTableWithoutAKeyCanNameOneForItsDeletes() {
        SourceRecord delete = new SqlServerEvents(List.of(), ID, XML).delete(1, null);

        assertThat(reason(shredding.change(delete)).message()).contains("key.field");
        assertThat(new Shredding("note", "key.field", "id").change(delete).sourceKey())
                .isEqualTo("1");
    }

    @ParameterizedTest
    @EnumSource
    void readsUnwrappedRows(Route route) {
        try (ExtractNewRecordState<SourceRecord> unwrap = new ExtractNewRecordState<>()) {
            unwrap.configure(Map.of(
                    "add.fields",
                    "op,ts_ms,source.ts_ms,source.commit_lsn,change_lsn,event_serial_no",
                    "delete.tombstone.handling.mode",
                    "rewrite"));
            for (SourceRecord event :
                    List.of(events.create(COMMIT, COMMIT, 1, 1, DOCUMENT, null), events.delete(1, DOCUMENT, null))) {
                assertThat(shredding.change(route.deliver(unwrap.apply(event)))).isEqualTo(shredding.change(event));
            }
        }
    }

    static Stream<Arguments> logicalTypes() {
        OffsetDateTime zoned = OffsetDateTime.parse("2024-03-05T10:00:00.0000001+02:00");
        return Stream.of(
                typed(
                        "decimal",
                        Types.DECIMAL,
                        2,
                        new BigDecimal("12345678901234567890.10"),
                        "Decimal(2)",
                        "12345678901234567890.1",
                        "12345678901234567890.10"),
                typed("date", Types.DATE, 0, LocalDate.of(1969, 7, 20), "Date", "1969-07-20", "1969-07-20"),
                typed(
                        "time",
                        Types.TIME,
                        7,
                        LocalTime.of(1, 2, 3, 100),
                        "NanoTime",
                        "01:02:03.0000001",
                        "01:02:03.0000001"),
                typed(
                        "datetime",
                        Types.TIMESTAMP,
                        3,
                        LocalDateTime.parse("1969-12-31T23:59:59.997"),
                        "Timestamp",
                        "1969-12-31T23:59:59.997",
                        "1969-12-31T23:59:59.997"),
                typed(
                        "datetime2",
                        Types.TIMESTAMP,
                        6,
                        LocalDateTime.parse("9999-12-31T23:59:59.999999"),
                        "MicroTimestamp",
                        "9999-12-31T23:59:59.999999",
                        "9999-12-31T23:59:59.999999"),
                typed(
                        "datetime2",
                        Types.TIMESTAMP,
                        7,
                        LocalDateTime.parse("2024-03-05T10:00:00.0000001"),
                        "NanoTimestamp",
                        "2024-03-05T10:00:00.0000001",
                        "2024-03-05T10:00:00.0000001"),
                typed(
                        "datetimeoffset",
                        microsoft.sql.Types.DATETIMEOFFSET,
                        7,
                        DateTimeOffset.valueOf(zoned),
                        "ZonedTimestamp",
                        "2024-03-05T08:00:00.0000001Z",
                        zoned.toString().replace("100+", "1+")),
                typed("varbinary", Types.VARBINARY, 0, new byte[] {1}, "Bytes", "AQ==", "AQ=="));
    }

    private static Arguments typed(
            String type, int jdbcType, int scale, Object value, String declared, String key, String text) {
        return Arguments.of(column("id", type, jdbcType, 30, scale), value, declared, key, text);
    }

    @ParameterizedTest
    @MethodSource("logicalTypes")
    void spellsLogicalTypesAsThePollerDoes(Column id, Object value, String declared, String key, String text) {
        SourceRecord event = new SqlServerEvents(List.of("id"), id, XML).snapshot(value, DOCUMENT);
        Shredding bySchema = new Shredding("$source.id", "field", "doc");
        Shredding byDeclaration = new Shredding("$source.id", "field", "doc", "field.types", "id:" + declared);

        for (Change change : List.of(
                bySchema.change(event),
                bySchema.change(Route.JSON_READ_AS_BYTES.deliver(event)),
                bySchema.change(Route.JSON_WITH_SCHEMAS.deliver(event)),
                byDeclaration.change(Route.JSON_WITHOUT_SCHEMAS.deliver(event)))) {
            assertThat(change.sourceKey()).isEqualTo(key);
            assertThat(note(change)).isEqualTo(text);
        }
    }
}
