package dev.xshred.pipeline.definition;

import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.ContractSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's definition: its source, its topic, and the tables of one or more contracts.
 *
 * @param name the pipeline's name in the ledger
 * @param source settings of the source connector; empty if something else fills the topic
 * @param transform settings of the transform
 * @param target settings of the sink connector
 */
public record Pipeline(
        String name,
        ContractSet contract,
        Topic topic,
        int maxDocumentBytes,
        Map<String, String> source,
        Map<String, String> transform,
        Map<String, String> target) {

    public record Topic(String name, int partitions) {}

    public Pipeline with(ContractSet other) {
        return new Pipeline(name, other, topic, maxDocumentBytes, source, transform, target);
    }

    public boolean hasSource() {
        return !source.isEmpty();
    }

    public String sourceName() {
        return name + "-source";
    }

    public String sinkName() {
        return name + "-sink";
    }

    /** Null for the login's default schema. */
    public @Nullable String targetSchema() {
        return target.getOrDefault("target.schema", contract.source().targetSchema());
    }

    /** Opens the pipeline's ledger for reading. */
    public StoredLedger ledger(ConnectionSettings database) {
        return StoredLedger.open(database, target.getOrDefault("ledger.schema", targetSchema()), name);
    }

    /** Leaves out the settings, which may hold a password. */
    @Override
    public String toString() {
        return name;
    }
}
