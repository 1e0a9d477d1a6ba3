package dev.xshred.pipeline.schema;

import dev.xshred.authoring.SeenKeys;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.decide.Policy;
import dev.xshred.database.decide.SharedRules;
import dev.xshred.database.decide.SharedState;
import dev.xshred.database.decide.TableState;
import dev.xshred.database.decide.UnbookedRows;
import dev.xshred.database.dialect.TableOperations;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.extractor.ProcessingLog;
import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.fit.Pruning;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.stored.KeyHolders;
import dev.xshred.database.stored.SharedRowReader;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import dev.xshred.engine.rows.Row;
import dev.xshred.engine.rows.RowSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Checks one contract's fitted documents against the target's rows and constraints, and against earlier documents'
 * keys.
 */
final class Admission {
    private final Transactions transactions;
    private final TargetTables tables;
    private final SeenKeys keys;
    private final ConstraintTrial constraints;
    private final StoredLedger ledger;

    /** Null while a table or a column is missing. */
    private final @Nullable Policy policy;

    private final @Nullable ProcessingLog log;

    /** @param keys those that the accepted documents of this run have taken */
    Admission(
            Transactions transactions,
            TargetSettings settings,
            Contract contract,
            TargetTables tables,
            StoredSchema schema,
            SeenKeys keys) {
        this.transactions = transactions;
        this.tables = tables;
        this.keys = keys;
        this.constraints = new ConstraintTrial(
                transactions, tables.all().stream().map(TargetTable::bound).toList(), schema);
        this.ledger = new StoredLedger(transactions, settings);
        this.policy = schema.missing(contract.layout().tables()).isEmpty()
                ? new StoredDocuments(transactions, settings, Mapping.of(contract)).policy()
                : null;
        this.log = transactions
                .run(database -> ProcessingLog.find(database, settings, contract.layout()))
                .orElse(null);
    }

    List<RowSet> admit(List<RowSet> fitted) {
        List<Content> documents =
                withSharedRows(fitted.stream().map(this::content).toList());
        TableState state = policy == null
                ? new TableState(Map.of(), Map.of(), Map.of(), Map.of(), Set.of())
                : read(rowsAmong(documents), policy);
        Function<Content.Rows, List<Finding>> refusals = constraints.refusals(rowsAmong(documents));
        return IntStream.range(0, fitted.size())
                .mapToObj(i -> fitted.get(i) instanceof RowSet.Accepted accepted
                        ? Forecast.with(
                                accepted,
                                documents.get(i) instanceof Content.Rows rows
                                        ? admit(rows, state, refusals)
                                        : documents.get(i))
                        : fitted.get(i))
                .toList();
    }

    private Content content(RowSet rows) {
        return rows instanceof RowSet.Accepted accepted
                ? new Content.Rows(accepted.tables(), FreeKey.allOf(tables, accepted.tables()), accepted.findings(), 0)
                : new Content.Rejected(rows.findings());
    }

    private static List<Content.Rows> rowsAmong(List<Content> documents) {
        return documents.stream()
                .filter(Content.Rows.class::isInstance)
                .map(Content.Rows.class::cast)
                .toList();
    }

    private List<Content> withSharedRows(List<Content> documents) {
        if (policy == null || tables.shared().isEmpty()) {
            return documents;
        }
        TargetTables real = policy.tables();
        SharedRules rules = transactions.run(database -> {
            TableOperations operations = database.target().operations(database, real);
            return new SharedRules(
                    real,
                    new SharedState(
                            SharedRowReader.read(operations, real, rowsAmong(documents)),
                            Map.of(),
                            operations.defaults()));
        });
        return documents.stream()
                .map(document -> document instanceof Content.Rows rows ? rules.admit(rows) : document)
                .toList();
    }

    private TableState read(List<Content.Rows> documents, Policy policy) {
        Map<FreeKey, Optional<String>> holders = transactions.run(database -> KeyHolders.find(
                database.target().operations(database, policy.tables()),
                policy.tables(),
                documents.stream().flatMap(rows -> rows.keys().stream())));
        Map<DocumentId, Entry> owners = ledger.owners(holders.entrySet().stream()
                .flatMap(held ->
                        held.getValue().map(key -> policy.document(held.getKey().table(), key)).stream())
                .distinct()
                .toList());
        Map<DocumentId, Row> unowned = new LinkedHashMap<>();
        TargetTable root = policy.tables().roots().get(0);
        for (Content.Rows rows : documents) {
            DocumentId document = TableState.documentOf(rows, holders, policy);
            if (holders.containsKey(rows.keys().get(0)) && !owners.containsKey(document)) {
                unowned.put(document, root.keyOf(rows.keys().get(0).row()));
            }
        }
        return transactions.run(database -> {
            TableOperations operations = database.target().operations(database, policy.tables());
            Iterator<List<List<Row>>> stored = operations
                    .readDocuments(root, List.copyOf(unowned.values()))
                    .iterator();
            Map<DocumentId, List<List<Row>>> unbooked = new HashMap<>();
            unowned.keySet().forEach(document -> unbooked.put(document, stored.next()));
            return new TableState(
                    holders,
                    owners,
                    unbooked,
                    operations.defaults(),
                    log == null
                            ? Set.of()
                            : log.succeeded(
                                    database,
                                    unbooked.keySet().stream()
                                            .map(DocumentId::key)
                                            .toList()));
        });
    }

    private Content admit(Content.Rows whole, TableState state, Function<Content.Rows, List<Finding>> refusals) {
        Content settled = policy == null ? null : settledByExistingRows(whole, state, policy);
        if (settled != null) {
            return settled;
        }
        Content.Rows rows = Pruning.skipping(whole, key -> isTaken(key, whole, state), tables);
        List<Finding> faults = rows.keys().stream()
                .filter(key -> isTaken(key, rows, state))
                .limit(1)
                .map(key -> new Finding(
                        FindingCode.KEY_TAKEN,
                        tables.all().get(key.table()).name(),
                        null,
                        null,
                        "another document has the key of one of its rows",
                        key.spelling()))
                .collect(Collectors.toCollection(ArrayList::new));
        faults.addAll(refusals.apply(rows));
        if (!faults.isEmpty()) {
            return new Content.Rejected(faults);
        }
        rows.keys().forEach(key -> keys.claim(name(key)));
        return rows;
    }

    /** Null if the document would be written. */
    private static @Nullable Content settledByExistingRows(Content.Rows rows, TableState state, Policy policy) {
        DocumentId document = TableState.documentOf(rows, state.holders(), policy);
        List<List<Row>> stored = state.unbooked().get(document);
        Finding difference = stored == null ? null : UnbookedRows.difference(document, rows, stored, state, policy);
        return difference == null
                ? null
                : switch (UnbookedRows.rule(document, state, policy)) {
                    case REJECT -> new Content.Rejected(List.of(difference));
                    case KEEP -> new Content.Rows(rows.tables(), rows.keys(), List.of(difference), 0);
                    case REPLACE -> null;
                };
    }

    private boolean isTaken(FreeKey key, Content.Rows rows, TableState state) {
        if (keys.has(name(key))) {
            return true;
        }
        if (policy == null || !state.holders().containsKey(key)) {
            return false;
        }
        DocumentId holder = state.holders()
                .get(key)
                .map(held -> policy.document(key.table(), held))
                .orElse(null);
        Entry owner = holder == null ? null : state.owners().get(holder);
        boolean isOwn = TableState.documentOf(rows, state.holders(), policy).equals(holder)
                && (owner == null || owner.pipeline().equals(policy.pipeline()));
        return !isOwn && (owner == null || !owner.yieldsTo(policy.pipeline()));
    }

    private String name(FreeKey key) {
        return tables.all().get(key.table()).name() + ":" + key.spelling();
    }
}
