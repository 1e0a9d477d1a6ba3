package dev.xshred.transform;

import dev.xshred.engine.Shredder;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.RowSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a record's XML with a row set: the rows of every table, or the reasons for a rejection. It never throws for
 * a record, since Connect would then stop the task or drop the record.
 */
@SuppressWarnings("NullAway.Init") // Connect calls configure first.
public final class ShredXml<R extends ConnectRecord<R>> implements Transformation<R>, Versioned {
    private static final List<String> DEBEZIUM_BOOKKEEPING =
            List.of(".Heartbeat", ".SchemaChangeValue", ".TransactionMetadataValue");

    private final Tombstones tombstones = new Tombstones();
    private RecordShredder shredder;
    private RowSetFormat format;
    private ContractSet contract;
    private Limits limits;
    private int maxRecordBytes;

    @Override
    public void configure(Map<String, ?> settings) {
        TransformConfig config = new TransformConfig(settings);
        contract = ShredSettings.contract(config);
        limits = ShredSettings.limits(config);
        shredder = new RecordShredder(new Shredder(contract, limits)::shred, contract.sourceColumns(), config);
        format = new RowSetFormat(contract.layout());
        maxRecordBytes = config.maxRecordBytes();
    }

    @Override
    public R apply(R record) {
        if (record instanceof SourceRecord && isBookkeeping(record.valueSchema())) {
            return record;
        }
        Headers headers = record.headers();
        Struct rowSet;
        if (record instanceof SourceRecord) {
            Change change = shred(record);
            rowSet = change instanceof Change.Upsert upsert ? withinLimit(upsert, record) : format.write(change);
            headers = headers.duplicate().remove(DocumentHeader.NAME);
        } else {
            Object value = record.value();
            rowSet = new LazyRowSet(
                    format, () -> shred(record), RecordSize.of(value), RecordSize.toShred(value, contract, limits));
        }
        return record.newRecord(
                record.topic(),
                record.kafkaPartition(),
                record.keySchema(),
                record.key(),
                format.schema(),
                rowSet,
                record.timestamp(),
                headers);
    }

    private synchronized Change shred(R record) {
        return tombstones.date(shredder.shred(record));
    }

    // Debezium's heartbeats, schema changes and transaction markers go through its transforms too, but hold no
    // document.
    private static boolean isBookkeeping(@Nullable Schema schema) {
        String name = schema == null ? null : schema.name();
        return name != null
                && name.startsWith("io.debezium.")
                && DEBEZIUM_BOOKKEEPING.stream().anyMatch(name::endsWith);
    }

    private Struct withinLimit(Change.Upsert upsert, R record) {
        int limit = recordLimit(record);
        long room = (long) limit - JsonSize.FRAMING_BYTES;
        if (record.keySchema() != null) {
            room -= JsonSize.of(record.keySchema(), record.key());
        }
        Struct whole = format.write(upsert);
        if (JsonSize.of(format.schema(), whole) <= room) {
            return whole;
        }
        Struct rowsAlone = withoutXml(upsert, upsert.rows(), upsert.source());
        if (JsonSize.of(format.schema(), rowsAlone) <= room) {
            return rowsAlone;
        }
        Finding reason = Finding.of(
                FindingCode.RECORD_TOO_LARGE,
                "the row set does not fit a record of " + limit + " bytes; run ShredXml in the sink's chain");
        return withoutXml(upsert, new RowSet.Rejected(upsert.rows().key(), List.of(reason)), Map.of());
    }

    private int recordLimit(R record) {
        if (maxRecordBytes > 0) {
            return maxRecordBytes;
        }
        try {
            DocumentHeader header = DocumentHeader.of(record);
            return header == null ? Integer.MAX_VALUE : header.maxRecordBytes();
        } catch (UnreadableRecord rejectedAlready) {
            return Integer.MAX_VALUE;
        }
    }

    private Struct withoutXml(Change.Upsert of, RowSet rows, Map<String, @Nullable String> source) {
        return format.write(new Change.Upsert(of.sourceKey(), of.version(), of.readAt(), rows, null, source));
    }

    @Override
    public ConfigDef config() {
        return TransformConfig.definition();
    }

    @Override
    public String version() {
        return Objects.requireNonNullElse(ShredXml.class.getPackage().getImplementationVersion(), "development");
    }

    @Override
    public void close() {}
}
