package dev.xshred.database.stored;

import dev.xshred.database.SetupException;
import dev.xshred.database.Side;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.FormatOne;
import dev.xshred.database.ledger.Ledger;
import dev.xshred.database.ledger.LedgerSearch;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.ledger.Marks;
import dev.xshred.database.ledger.Partition;
import dev.xshred.database.ledger.PartitionProgress;
import dev.xshred.database.ledger.Reason;
import dev.xshred.database.ledger.Sightings;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredContracts;
import dev.xshred.database.schema.LedgerMigration;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline's part of the ledger, a transaction at a time. Every answer is empty until the ledger exists: a sink may
 * not have started yet, and tables from before xshred have none. A fault is a {@link SetupException}.
 */
public final class StoredLedger implements AutoCloseable {
    public interface Question<T> {
        T ask(Ledger ledger, LedgerSearch search) throws SQLException;
    }

    private final Transactions transactions;
    private final String pipeline;
    private final Side side;
    private final @Nullable String schemaName;
    private @Nullable StoredSchema found;

    public StoredLedger(Transactions transactions, TargetSettings settings) {
        this(transactions, TargetPlan.ledgerSchemaOf(settings), settings.pipeline(), settings.side());
    }

    private StoredLedger(Transactions transactions, @Nullable String schemaName, String pipeline, Side side) {
        this.side = side;
        this.transactions = transactions;
        this.schemaName = schemaName;
        this.pipeline = pipeline;
    }

    /**
     * On a connection of its own, which the first question opens. Nothing is tried again.
     *
     * @param schema the ledger's; null for the login's default
     */
    public static StoredLedger open(ConnectionSettings connection, @Nullable String schema, String pipeline) {
        return new StoredLedger(new Transactions(connection, Duration.ZERO), schema, pipeline, Side.LIVE);
    }

    /** The same pipeline's, on the same connection. */
    public StoredLedger on(Side other) {
        return new StoredLedger(transactions, schemaName, pipeline, other);
    }

    public String pipeline() {
        return pipeline;
    }

    public <T> T ask(T withoutLedger, Question<T> question) {
        return transactions.run(database -> {
            StoredSchema schema = schema(database);
            return hasLedger(schema)
                    ? question.ask(new Ledger(database, schema, pipeline), new LedgerSearch(database, schema, pipeline))
                    : withoutLedger;
        });
    }

    /** A question to the ledger's other parts. */
    public interface Inquiry<T> {
        T ask(TargetConnection database, StoredSchema ledger) throws SQLException;
    }

    /** The ledger must exist. */
    public <T> T inquire(Inquiry<T> inquiry) {
        return transactions.run(database -> inquiry.ask(database, schema(database)));
    }

    public List<StoredContracts.Stored> contracts(StoredContracts.Stage stage) {
        return inquire((database, ledger) -> {
            Optional<StoredContracts> contracts = StoredContracts.in(database, ledger, pipeline);
            return contracts.isPresent() ? contracts.get().all(stage) : List.of();
        });
    }

    /** Readers take a ledger of format 1 as it is. Whatever writes calls this first. */
    void migrate() {
        found = transactions.run(database -> LedgerMigration.run(database, schemaName));
    }

    /** Every status is present, if only with 0. */
    public Map<Status, Long> counts() {
        Map<Status, Long> counts = new EnumMap<>(Status.class);
        Stream.of(Status.values()).forEach(status -> counts.put(status, 0L));
        counts.putAll(ask(Map.of(), (ledger, search) -> search.counts()));
        return counts;
    }

    /** See {@link LedgerSearch#outdated}. */
    public long outdated(String contract) {
        return ask(0L, (ledger, search) -> search.outdated(contract));
    }

    /** How many documents count as deleted and still have rows. */
    public long deletedWithRows() {
        return ask(0L, (ledger, search) -> search.deletedWithRows());
    }

    /** The commonest first. */
    public List<Reason> reasons(int limit) {
        return ask(List.of(), (ledger, search) -> search.reasons(limit));
    }

    /** They hold the document's own values, which may be personal data. */
    public List<Finding> findings(String sourceKey) {
        return ask(
                List.of(),
                (ledger, search) -> search.findings(List.of(sourceKey)).getOrDefault(sourceKey, List.of()));
    }

    /** The document of a rejected entry, unless its XML was never kept or was purged. */
    public Optional<Document> kept(String sourceKey) {
        return ask(
                Optional.empty(),
                (ledger, search) ->
                        Optional.ofNullable(ledger.kept(List.of(sourceKey)).get(sourceKey)));
    }

    public Map<Partition, PartitionProgress> offsets() {
        return ask(Map.of(), (ledger, search) -> search.offsets());
    }

    /** The foreign keys that the pipeline's tables still lack, in words. */
    public List<String> owed() {
        return ask(List.of(), (ledger, search) -> search.owed());
    }

    public Drift drift(ContractSet contract) {
        return Drift.of(inquire((database, ledger) -> new Sightings(database, ledger, pipeline).all()), contract);
    }

    /** See {@link LedgerSearch#noted}. */
    public LedgerSearch.Noted noted() {
        return ask(new LedgerSearch.Noted(0, 0, 0), (ledger, search) -> search.noted());
    }

    public List<Marks.Mark> marks() {
        return ask(List.of(), (ledger, search) -> search.marks());
    }

    /** By source key. */
    public Map<String, Entry> entries(Collection<String> sourceKeys) {
        return sourceKeys.isEmpty() ? Map.of() : ask(Map.of(), (ledger, search) -> ledger.read(sourceKeys));
    }

    /** The entries, of any pipeline, that own these documents. */
    public Map<DocumentId, Entry> owners(Collection<DocumentId> documents) {
        return documents.isEmpty() ? Map.of() : ask(Map.of(), (ledger, search) -> ledger.owners(documents));
    }

    /**
     * Call it after finding nothing, so that a mistyped name or schema does not pass for good news.
     *
     * @throws SetupException if there is no ledger, or if it has only other pipelines
     */
    public void requirePipeline() {
        StoredSchema schema = transactions.run(this::schema);
        if (!hasLedger(schema)) {
            throw new SetupException("the schema " + schema.name() + " has no ledger; name the one that has it");
        }
        List<String> pipelines = ask(List.of(), (ledger, search) -> search.pipelines());
        if (!pipelines.isEmpty() && !pipelines.contains(pipeline)) {
            throw new SetupException("the ledger has no document of the pipeline " + pipeline + ", only of "
                    + String.join(", ", pipelines));
        }
    }

    private StoredSchema schema(TargetConnection database) throws SQLException {
        if (found == null || !hasLedger(found)) {
            found = LedgerTables.inspect(database, schemaName, side);
        }
        return found;
    }

    private static boolean hasLedger(StoredSchema schema) {
        return FormatOne.isAtLeast(schema);
    }

    /** Closes the connection of its {@link Transactions}. */
    @Override
    public void close() {
        transactions.close();
    }
}
