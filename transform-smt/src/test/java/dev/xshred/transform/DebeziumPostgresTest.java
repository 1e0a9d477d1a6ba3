package dev.xshred.transform;

import static dev.xshred.transform.Shredding.XML;
import static dev.xshred.transform.Shredding.note;
import static dev.xshred.transform.Shredding.reason;
import static org.assertj.core.api.Assertions.assertThat;

import dev.xshred.engine.change.Change;
import io.debezium.config.Configuration;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.data.Envelope;
import io.debezium.data.VariableScaleDecimal;
import io.debezium.schema.SchemaFactory;
import io.debezium.schema.SchemaNameAdjuster;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What differs from SQL Server's events. */
class DebeziumPostgresTest {
    private static final Instant NOW = Instant.parse("2024-03-05T10:00:00Z");
    private static final Schema SOURCE = new PostgresConnectorConfig(Configuration.from(Map.of("topic.prefix", "src")))
            .getSourceInfoStructMaker()
            .schema();
    private static final Schema KEY =
            SchemaBuilder.struct().field("id", VariableScaleDecimal.schema()).build();
    private static final Schema ROW = SchemaBuilder.struct()
            .optional()
            .name("Value")
            .field("doc", Schema.OPTIONAL_STRING_SCHEMA)
            .build();
    private static final Envelope ENVELOPE = Envelope.defineSchema()
            .withName("Envelope")
            .withRecord(ROW)
            .withSource(SOURCE)
            .build();
    private static final Struct AFTER = new Struct(ROW).put("doc", XML);

    private final Shredding shredding = new Shredding("note", "field", "doc");

    private static Struct source(long lsn) {
        Struct source = new Struct(SOURCE).put("lsn", lsn).put("ts_ms", 0L);
        SOURCE.fields().stream()
                .filter(field -> field.schema().equals(Schema.STRING_SCHEMA))
                .forEach(field -> source.put(field, "some"));
        return source;
    }

    private static SourceRecord record(Struct value) {
        Struct key = new Struct(KEY)
                .put("id", VariableScaleDecimal.fromLogical(VariableScaleDecimal.schema(), new BigDecimal("1.50")));
        return new SourceRecord(null, null, "t", KEY, key, value.schema(), value);
    }

    @ParameterizedTest
    @EnumSource
    void anUpdateNeedsNoRowFromBefore(Route route) {
        Change change = shredding.change(route.deliver(record(ENVELOPE.update(null, AFTER, source(9), NOW))));

        assertThat(note(change)).isEqualTo("é");
        assertThat(change.sourceKey()).isEqualTo("1.5");
        assertThat(change.version().scheme()).isEqualTo("postgresql-lsn");
    }

    @Test
    void logPositionsSortAsUnsignedNumbersAndASnapshotHasNone() {
        assertThat(LongStream.of(9, 10, 16, Long.MAX_VALUE, Long.MIN_VALUE)
                        .mapToObj(lsn -> shredding
                                .change(record(ENVELOPE.create(AFTER, source(lsn), NOW)))
                                .version()
                                .position())
                        .toList())
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(shredding
                        .change(record(ENVELOPE.read(AFTER, source(9), NOW)))
                        .version())
                .matches(version ->
                        version.counter().isEmpty() && version.commitTime().isPresent());
    }

    @Test
    void aTombstoneHasTheVersionOfTheDeleteJustBeforeIt() {
        SourceRecord event = record(ENVELOPE.delete(AFTER, source(9), NOW));
        SourceRecord tombstone = event.newRecord("t", null, KEY, event.key(), null, null, null);

        Change delete = shredding.change(event);

        assertThat(delete.version().commitTime()).contains(Instant.EPOCH);
        assertThat(shredding.changes(event, tombstone)).containsExactly(delete, delete);
        SourceRecord create = record(ENVELOPE.create(AFTER, source(10), NOW));
        assertThat(shredding.changes(event, create, tombstone).get(2).version()).isNull();
    }

    @Test
    void aTruncateIsBookedAndDeletesNothing() {
        SourceRecord truncate = new SourceRecord(null, null, "t", ENVELOPE.schema(), ENVELOPE.truncate(source(9), NOW));

        assertThat(reason(shredding.change(truncate)).code()).isEqualTo("unsupported_event");
    }

    @Test
    void aHeartbeatPassesThroughDebeziumsOwnChain() {
        Schema schema = SchemaFactory.get().heartbeatValueSchema(SchemaNameAdjuster.NO_OP);
        SourceRecord heartbeat = new SourceRecord(null, null, "heartbeat", schema, new Struct(schema).put("ts_ms", 1L));

        assertThat(shredding.transform(heartbeat)).isSameAs(heartbeat);
    }
}
