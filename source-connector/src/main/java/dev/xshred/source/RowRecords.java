package dev.xshred.source;

import dev.xshred.database.source.SourceRow;
import dev.xshred.engine.Shredder;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.layout.Layout;
import dev.xshred.engine.layout.Table;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import dev.xshred.engine.value.Fitting;
import dev.xshred.engine.value.InvalidValue;
import dev.xshred.transform.JsonSize;
import dev.xshred.transform.ShredSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.ConnectHeaders;

/** Shreds at the source: one flat record for each row, in a topic for each table, or one record of a rejection. */
final class RowRecords implements Emitter {
    private static final String TABLE_PLACE = "{table}";
    private static final String REJECTED = "xshred_rejected";
    /** Short enough that a rejection always fits a record. */
    private static final int REASONS_LENGTH = 2_000;

    private static final Schema REJECTION_KEY = SchemaBuilder.struct()
            .name("xshred.Rejection.Key")
            .field("source_key", Schema.STRING_SCHEMA)
            .build();
    private static final Schema REJECTION = SchemaBuilder.struct()
            .name("xshred.Rejection")
            .version(1)
            .field("source_key", Schema.STRING_SCHEMA)
            .field(
                    "read_at",
                    SchemaBuilder.string().name(FlatTable.ZONED_TIMESTAMP).build())
            .field("code", Schema.STRING_SCHEMA)
            .field("reasons", Schema.STRING_SCHEMA)
            .build();

    private final Shredder shredder;
    private final List<FlatTable> tables;
    private final List<String> topics;
    private final int maxRecordBytes;

    RowRecords(SourceConfig config) {
        ContractSet contract = ShredSettings.contract(config);
        shredder = new Shredder(contract, ShredSettings.limits(config));
        tables = contract.layout().tables().stream().map(FlatTable::new).toList();
        topics = topics(config.topic(), contract.layout());
        maxRecordBytes = config.maxRecordBytes();
    }

    /** Describes the first feature of a layout that needs xshred's own sink, if there is one. */
    static Optional<String> needOfDatabase(Layout layout) {
        for (Table table : layout.tables()) {
            String of = " of " + table.name();
            if (table.id() != null) {
                return Optional.of("cannot generate the \"id\"" + of);
            }
            if (table.isShared()) {
                return Optional.of("cannot look up the \"shared\" rows" + of);
            }
            if (table.skipsTaken()) {
                return Optional.of("cannot tell which keys are taken, for the \"on_taken\"" + of);
            }
            if (table.columns().stream().anyMatch(column -> column.audit() != null)) {
                return Optional.of("cannot tell when a row changes, for the \"audit\" columns" + of);
            }
        }
        return Optional.empty();
    }

    /** The topic of each table, followed by the topic for rejections. */
    static List<String> topics(String topic, Layout layout) {
        return Stream.concat(layout.tables().stream().map(Table::name), Stream.of(REJECTED))
                .map(table -> topic.contains(TABLE_PLACE) ? topic.replace(TABLE_PLACE, table) : topic + "." + table)
                .toList();
    }

    @Override
    public List<Message> emit(SourceRow source) {
        RowSet rowSet = source.shred(shredder::shred).rows();
        if (!(rowSet instanceof RowSet.Accepted accepted)) {
            return rejection(source, rowSet.findings());
        }
        List<Message> messages = new ArrayList<>();
        for (int i = 0; i < tables.size(); i++) {
            FlatTable table = tables.get(i);
            try {
                for (Row row : accepted.tables().get(i)) {
                    messages.add(message(topics.get(i), table.key(row), table.value(row)));
                }
            } catch (InvalidValue e) {
                return rejection(source, List.of(new Finding(e.code(), table.name(), null, null, e.reason(), null)));
            }
        }
        return messages;
    }

    // A rejection does not carry the XML, which can be looked up in the source by its key.
    private List<Message> rejection(SourceRow source, List<Finding> findings) {
        String reasons = findings.stream().map(Finding::toString).collect(Collectors.joining("\n"));
        Struct rejection = new Struct(REJECTION)
                .put("source_key", source.key())
                .put("read_at", source.readAt().toString())
                .put("code", findings.get(0).code())
                .put(
                        "reasons",
                        reasons.codePointCount(0, reasons.length()) > REASONS_LENGTH
                                ? Fitting.truncate(reasons, REASONS_LENGTH)
                                : reasons);
        Struct key = new Struct(REJECTION_KEY).put("source_key", source.key());
        return List.of(message(topics.get(tables.size()), key, rejection));
    }

    private Message message(String topic, Struct key, Struct value) {
        if (JsonSize.of(key.schema(), key) + JsonSize.of(value.schema(), value) + JsonSize.FRAMING_BYTES
                > maxRecordBytes) {
            throw new InvalidValue(
                    FindingCode.RECORD_TOO_LARGE, "a row does not fit a record of " + maxRecordBytes + " bytes");
        }
        return new Message(
                topic,
                new SchemaAndValue(key.schema(), key),
                new SchemaAndValue(value.schema(), value),
                new ConnectHeaders());
    }
}
