package dev.xshred.pipeline.inspect;

import dev.xshred.authoring.explain.CellOrigins;
import dev.xshred.database.SetupException;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.dialect.DocumentKeys;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.LedgerPosition;
import dev.xshred.database.ledger.Sought;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.ledger.StoredText;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredDocuments;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.layout.Column;
import dev.xshred.engine.rows.Row;
import dev.xshred.pipeline.Passwords;
import dev.xshred.pipeline.PipelineException;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.originals.Originals;
import dev.xshred.pipeline.output.Saved;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One source key: its ledger entry, its rows, and the XML that they came from. */
public final class DocumentReview implements AutoCloseable {
    /** A document may be written between two reads. */
    private static final int MOST_READS = 5;

    /** @param origin in words: mostly a path in the document */
    public record Cell(String column, @Nullable Object value, String origin) {}

    public record StoredRow(String table, String key, List<Cell> cells) {}

    /** @param isTraced whether the origins are places in the document, and not just the contract's mappings */
    public record Review(Entry entry, List<Finding> findings, List<StoredRow> rows, boolean isTraced) {}

    private final PipelineTarget target;
    private final Originals originals;
    private final Transactions transactions;
    private final StoredLedger ledger;
    private final String key;

    public DocumentReview(PipelineTarget target, Originals originals, String key) {
        this.target = target;
        this.originals = originals;
        this.transactions = new Transactions(target.connection(), target.patience());
        this.ledger = new StoredLedger(transactions, target.settings());
        this.key = StoredText.asKey(key);
    }

    /** @param notes told why the XML could not be looked for, which leaves the rest to be shown */
    public Review review(Consumer<String> notes) {
        ContractSet contract = target.requiredContract();
        StoredDocuments tables =
                new StoredDocuments(transactions, target.settings(), Mapping.of(contract, target.limits()));
        for (int reads = 0; reads < MOST_READS; reads++) {
            Entry entry = entry();
            List<Finding> findings = ledger.findings(key);
            DocumentId document = tables.policy().ownedBy(entry);
            List<List<Row>> stored = new ArrayList<>();
            if (document != null) {
                TargetTable root = tables.policy().rootOf(document);
                tables.read(
                        root,
                        List.of(DocumentKeys.parse(document.key(), root)),
                        Long.MAX_VALUE,
                        (first, documents) -> stored.addAll(documents.get(0)));
            }
            if (entry().revision() == entry.revision()) {
                Document original = stored.isEmpty() ? null : appliedIfReachable(entry, notes);
                return new Review(
                        entry,
                        findings,
                        rows(stored, tables.policy().tables(), new CellOrigins(contract, target.limits(), original)),
                        original != null);
            }
        }
        throw new PipelineException(key + " changes faster than it can be read.");
    }

    private static List<StoredRow> rows(List<List<Row>> stored, TargetTables tables, CellOrigins origins) {
        List<StoredRow> rows = new ArrayList<>();
        for (int index = 0; index < stored.size(); index++) {
            TargetTable table = tables.all().get(index);
            List<Column> columns = table.layout().columns();
            for (Row row : stored.get(index)) {
                String rowKey = table.spellKey(row);
                rows.add(new StoredRow(
                        table.name(),
                        rowKey,
                        IntStream.range(0, columns.size())
                                .mapToObj(i -> new Cell(
                                        columns.get(i).name(),
                                        row.get(i),
                                        origins.of(table.layout(), rowKey, columns.get(i))))
                                .toList()));
            }
        }
        return rows;
    }

    private @Nullable Document appliedIfReachable(Entry entry, Consumer<String> notes) {
        try {
            return applied(entry).orElse(null);
        } catch (PipelineException | SetupException e) {
            notes.accept(Passwords.hide(String.valueOf(e.getMessage())));
            return null;
        }
    }

    /** The rejected version's XML if the document is rejected, otherwise the XML that its rows came from. */
    public byte[] xml() {
        Entry entry = entry();
        boolean isRejected = entry.seen().status() == Status.REJECTED;
        return ledger.kept(key)
                .or(() -> isRejected ? find(entry, entry.seen().position()) : applied(entry))
                .map(Document::xml)
                .map(Saved::bytes)
                .orElseThrow(() -> new PipelineException("the XML of " + key
                        + ", in the version that the ledger records, is not in " + originals.places() + "."));
    }

    private Entry entry() {
        Entry entry = ledger.entries(List.of(key)).get(key);
        if (entry == null) {
            ledger.requirePipeline();
            throw new PipelineException("the pipeline " + ledger.pipeline() + " has no source key " + key + ".");
        }
        return entry;
    }

    /**
     * The ledger has a hash only of the newest version, so an earlier one can be identified only by its offset in the
     * topic.
     */
    private Optional<Document> applied(Entry entry) {
        LedgerPosition position = entry.applied().position();
        ContractSet contract = target.requiredContract();
        return entry.seen().status() == Status.LOADED
                ? find(entry, position)
                : Optional.ofNullable(Sought.of(entry, position).record())
                        .flatMap(originals.records(contract, contract))
                        .filter(document -> key.equals(StoredText.asKey(String.valueOf(document.key()))));
    }

    private Optional<Document> find(Entry entry, @Nullable LedgerPosition position) {
        ContractSet contract = target.requiredContract();
        try (Spool sought = new Spool()) {
            sought.add(Sought.of(entry, position).spell());
            for (Originals.Store store : originals.stores(target, contract)) {
                try (Inputs inputs = store.open(sought, Long.MAX_VALUE).inputs()) {
                    for (Input input = inputs.next(); input != null; input = inputs.next()) {
                        Document document = input.document();
                        if (document.xml() != null
                                && Stream.of(contract.sourceColumns(), Set.<String>of())
                                        .anyMatch(columns -> Objects.equals(
                                                entry.seen().contentHash(),
                                                Mapping.contentHash(document.xml(), document.source(), columns)))) {
                            return Optional.of(document);
                        }
                    }
                }
            }
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        transactions.close();
    }
}
