package dev.xshred.database.stored;

import dev.xshred.database.Backoff;
import dev.xshred.database.Batches;
import dev.xshred.database.MemoryBudget;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.decide.SharedState;
import dev.xshred.database.decide.TableState;
import dev.xshred.database.dialect.DocumentKeys;
import dev.xshred.database.dialect.TableOperations;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitter;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.fit.Pruning;
import dev.xshred.database.fit.RowComparison;
import dev.xshred.database.ledger.TableIds;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.rows.Row;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/** Reads documents' rows back from a contract's tables. It needs no right but SELECT. */
public final class StoredDocuments {
    /** The driver holds the bytes of a value, and a text may take two for each. */
    private static final int COPIES = 3;

    private final Transactions transactions;
    private final Policy policy;
    private final TargetTables tables;
    private final Fitter fitter;

    /** @throws dev.xshred.database.SetupException if the tables do not match the contract */
    public StoredDocuments(Transactions transactions, TargetSettings settings, Mapping mapping) {
        this.transactions = transactions;
        this.policy = transactions.run(database -> {
            // What the loader may not create is no fault here: a missing table or column is named when it is bound.
            TargetPlan plan = TargetPlan.read(mapping.layout(), settings.creatingAll(), database)
                    .requireReadable();
            TargetTables bound = plan.tables(database.dialect());
            TableIds ids = new TableIds(database, plan.ledger());
            return new Policy(
                    settings,
                    bound,
                    bound.qualifiedNames().stream().map(ids::idOf).toList(),
                    mapping.fingerprint(),
                    mapping.readsSource());
        });
        this.tables = policy.tables();
        this.fitter = new Fitter(mapping, tables);
    }

    /** What a loader with the same settings would go by. */
    public Policy policy() {
        return policy;
    }

    /** Gives what a loader would store. */
    public Fitter fitter() {
        return fitter;
    }

    public RowComparison comparison() {
        return new RowComparison(
                tables, transactions.run(database -> operations(database).defaults()));
    }

    /**
     * The rows that a loader would store of these documents, as the tables stand: with the keys of shared rows as their
     * tables spell them, and without the rows that would be skipped because other documents have them.
     */
    public List<Content.Rows> asStored(List<Content.Rows> documents) {
        if (tables.all().stream()
                .noneMatch(table -> table.layout().isShared() || table.layout().skipsTaken())) {
            return documents;
        }
        return transactions.run(database -> {
            TableOperations operations = operations(database);
            SharedState shared =
                    new SharedState(SharedRowReader.read(operations, tables, documents), Map.of(), Map.of());
            List<Content.Rows> respelled = documents.stream()
                    .map(document -> shared.respell(document, tables))
                    .toList();
            Map<FreeKey, Optional<String>> holders = KeyHolders.find(
                    operations, tables, respelled.stream().flatMap(document -> document.keys().stream()));
            return respelled.stream()
                    .map(document -> {
                        String own =
                                TableState.documentOf(document, holders, policy).key();
                        return Pruning.skipping(document, key -> TableState.isAnothers(key, own, holders), tables);
                    })
                    .toList();
        });
    }

    /** Receives consecutive documents. No transaction is open meanwhile, but their memory is reserved: it must not wait for more. */
    public interface Part {
        /** @param first the place of the first among the keys */
        void accept(int first, List<List<List<Row>>> documents);
    }

    /**
     * For each key of the root table, the rows of each table. The tables are read one after another, so a document
     * that is being written may come in two versions: only its entry, read before and after, can rule that out.
     *
     * @param partBytes a part ends with the document that takes its heap past this
     * @return an estimate of the heap of all the parts
     */
    public long read(TargetTable root, List<Row> rootKeys, long partBytes, Part reader) {
        TableOperations.Glance glance =
                transactions.run(database -> operations(database).glance(root, rootKeys, partBytes));
        if (glance.documents().isPresent()) {
            reader.accept(0, glance.documents().get());
        } else {
            int first = 0;
            for (Iterator<Long> sizes = glance.bytes().iterator(); sizes.hasNext(); ) {
                List<Long> part = Batches.take(sizes, rootKeys.size(), partBytes, Long::longValue);
                readPart(root, rootKeys.subList(first, first + part.size()), first, sum(part), reader);
                first += part.size();
            }
        }
        return sum(glance.bytes());
    }

    private void readPart(TargetTable root, List<Row> rootKeys, int first, long bytes, Part reader) {
        try (MemoryBudget.Lease unused =
                MemoryBudget.ofJvm().reserve(COPIES * bytes, Backoff.FOR_EVER).orElseThrow()) {
            reader.accept(
                    first, transactions.run(database -> operations(database).readDocuments(root, rootKeys)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        }
    }

    private static long sum(List<Long> bytes) {
        return bytes.stream().mapToLong(Long::longValue).sum();
    }

    /** The key of every row of a root table, whoever owns it, in the table's order. The caller closes it. */
    public Spool documentKeys(TargetTable root) {
        Spool keys = new Spool();
        return transactions.run(database -> {
            keys.clear();
            operations(database).eachKey(root, keys::add);
            return keys;
        });
    }

    /** See {@link TableOperations#valuesOf}. */
    public Map<String, Row> valuesOf(TargetTable table, List<String> keys, List<StoredColumn> columns) {
        return transactions.run(database -> operations(database).valuesOf(table, keys, columns));
    }

    /** Those of these documents that have a root row. */
    public List<String> existing(TargetTable root, List<String> documentKeys) {
        return transactions.run(database -> {
            List<String> existing = new ArrayList<>();
            operations(database)
                    .findKeys(
                            root,
                            documentKeys.stream()
                                    .map(key -> DocumentKeys.parse(key, root))
                                    .toList(),
                            (index, stored) -> existing.add(documentKeys.get(index)));
            return existing;
        });
    }

    private TableOperations operations(TargetConnection database) {
        return database.target().operations(database, tables);
    }
}
