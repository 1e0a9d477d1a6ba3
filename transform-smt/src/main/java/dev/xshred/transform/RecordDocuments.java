package dev.xshred.transform;

import dev.xshred.engine.change.Change;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.rows.RowSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.sink.SinkRecord;

/** Finds the document in a record of any shape that {@link ShredXml} takes, for a command that reads a topic by itself. */
public final class RecordDocuments {
    /** A document that is rejected keeps all its source columns. */
    private static final RowSet UNSHREDDED = new RowSet.Rejected(null, List.of());

    private final RecordShredder records;

    /** @param settings the transform's. Its contract and limits are not looked at */
    public RecordDocuments(Map<String, String> settings, ContractSet contract, Set<String> sourceColumns) {
        Map<String, String> all = new HashMap<>(settings);
        all.put(ShredSettings.CONTRACT, contract.selfContainedJson());
        this.records = new RecordShredder(document -> UNSHREDDED, sourceColumns, new TransformConfig(all));
    }

    /** Empty for a delete, and for a record that has no document or cannot be read. */
    @SuppressWarnings("ReferenceEquality") // Nothing else is that very object.
    public Optional<Document> in(SinkRecord record) {
        return records.shred(record) instanceof Change.Upsert upsert
                        && upsert.rows() == UNSHREDDED
                        && upsert.xml() != null
                ? Optional.of(new Document(upsert.sourceKey(), upsert.xml(), upsert.source()))
                : Optional.empty();
    }
}
