package dev.xshred.transform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.ColumnType.Kind;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Leniency;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RowSetFormatTest {
    private static final Instant READ_AT = Instant.parse("2024-03-05T10:00:00.123456Z");
    private static final SourceVersion VERSION = new SourceVersion("test", "0007");
    private static final Row FULL = new Row(new Object[] {
        "a \"secret\" 𝄞",
        true,
        Short.MIN_VALUE,
        Integer.MAX_VALUE,
        Long.MAX_VALUE,
        new BigDecimal("12345678901234567890123456.10"),
        0.1 + 0.2,
        LocalDate.of(1, 1, 1),
        LocalTime.of(23, 59, 59, 999_999_000),
        LocalDateTime.parse("9999-12-31T23:59:59.999999"),
        OffsetDateTime.parse("1582-10-10T01:02:03.000004+05:30"),
        UUID.fromString("123e4567-e89b-12d3-a456-426614174000"),
        new byte[] {0, -1, 7},
        "<a/>"
    });

    private final RowSetFormat format = new RowSetFormat(layout(2));

    private static Layout layout(int scale) {
        List<Column> columns = Arrays.stream(Kind.values())
                .map(kind -> new Column(
                        kind.name(),
                        kind == Kind.DECIMAL ? ColumnType.decimal(30, scale) : ColumnType.of(kind),
                        false,
                        Leniency.STRICT))
                .toList();
        return new Layout(List.of(
                new Table("all", columns, List.of("INT"), null), new Table("none", columns, List.of("INT"), null)));
    }

    private static Change.Upsert accepted(Row... rows) {
        Finding cut = new Finding("too_long", "all", "TEXT", "/a", "cut", "the original");
        RowSet rowSet = new RowSet.Accepted("7", List.of(List.of(rows), List.of()), List.of(cut), Map.of("all", 2));
        return new Change.Upsert("k", VERSION, READ_AT, rowSet, Xml.of("<a/>"), Collections.singletonMap("n", null));
    }

    private SinkRecord record(Change change) {
        return new SinkRecord("t", 0, null, null, format.schema(), format.write(change), 0);
    }

    @ParameterizedTest
    @EnumSource
    void everyValueSurvivesTheConverter(Route route) {
        int number = layout(2).root().indexOf("DOUBLE");
        for (Row row : List.of(
                FULL,
                new Row(new Object[FULL.size()]).with(layout(2).root().indexOf("INT"), 1),
                FULL.with(number, Double.NaN).with(0, ""),
                FULL.with(number, -0.0),
                FULL.with(number, Double.NEGATIVE_INFINITY))) {
            assertThat(format.read(route.deliver(record(accepted(row))))).isEqualTo(accepted(row));
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyOperationSurvivesTheConverter(Route route) {
        RowSet rejected = new RowSet.Rejected(null, List.of(Finding.of("malformed", "line 1")));
        for (Change change : List.of(
                new Change.Delete("k", VERSION, READ_AT),
                new Change.Unchanged("k", null, READ_AT),
                new Change.Upsert(null, null, READ_AT, rejected, null, Map.of()))) {
            assertThat(format.read(route.deliver(record(change)))).isEqualTo(change);
        }
        byte[] bytes = {-2, -1, 0, '<'};
        Change binary = new Change.Upsert("k", null, READ_AT, rejected, Xml.of(bytes), Map.of());
        Change.Upsert read = (Change.Upsert) format.read(route.deliver(record(binary)));
        assertThat(((Xml.Bytes) read.xml()).bytes()).isEqualTo(bytes);
    }

    @Test
    void theSinksOwnChainCopiesNothing() {
        Change change = accepted(FULL);
        SinkRecord record = record(change);

        assertThat(record.toString()).doesNotContain("secret");
        assertThat(new RowSetFormat(layout(2)).read(record)).isSameAs(change);
    }

    @Test
    void whatALaterTransformChangesCounts() {
        SinkRecord record = record(accepted(FULL));
        List<Struct> rows = ((Struct) record.value()).getStruct("tables").getArray("all");
        rows.get(0).put("TEXT", "masked");

        assertThat(format.read(record)).isEqualTo(accepted(FULL.with(0, "masked")));
    }

    @Test
    void aDamagedValueIsNamedButNotQuoted() {
        SinkRecord record = record(accepted(FULL));
        List<Struct> rows = ((Struct) record.value()).getStruct("tables").getArray("all");
        rows.get(0).put("DATE", "secret");

        assertThatThrownBy(() -> format.read(record))
                .hasMessageContaining("all.DATE")
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void rowsOfAnotherLayoutAreRefused() {
        RowSetFormat other = new RowSetFormat(layout(3));
        for (SinkRecord record :
                List.of(record(accepted(FULL)), Route.JSON_WITHOUT_SCHEMAS.deliver(record(accepted(FULL))))) {
            assertThatThrownBy(() -> other.read(record))
                    .isInstanceOf(DataException.class)
                    .hasMessageContaining("other tables or columns");
        }
    }

    @Test
    void anotherFormatIsRefused() {
        SinkRecord record = record(accepted(FULL));
        ((Struct) record.value()).put("xshred_row_set", 2);

        assertThatThrownBy(() -> format.read(record)).hasMessageContaining("format 2");
    }

    @Test
    void rawXmlMeansThatTheTransformIsMissing() {
        SinkRecord raw = new SinkRecord("t", 0, null, "1", Schema.STRING_SCHEMA, "<a/>", 0);

        assertThatThrownBy(() -> format.read(raw)).hasMessageContaining("Put ShredXml in the sink's transforms");
    }

    @Test
    void aTombstoneIsADelete() {
        SinkRecord tombstone = new SinkRecord("t", 0, null, Map.of("id", 1L), null, null, 0, 5L, null);

        assertThat(format.read(tombstone)).isEqualTo(new Change.Delete("1", null, Instant.ofEpochMilli(5)));
    }

    @Test
    void theSizeEstimateIsAnUpperBound() {
        for (String text : List.of("", "\"\\\n\u0001é€𝄞".repeat(2000))) {
            Struct rowSet = format.write(accepted(FULL.with(0, text), new Row(new Object[FULL.size()])));
            int written = Route.JSON_WITH_SCHEMAS.serialize(new SchemaAndValue(format.schema(), rowSet)).length;

            assertThat(JsonSize.of(format.schema(), rowSet)).isBetween((long) written, written * 3L);
        }
    }
}
