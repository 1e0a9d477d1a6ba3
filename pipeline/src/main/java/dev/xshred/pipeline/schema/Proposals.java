package dev.xshred.pipeline.schema;

import dev.xshred.authoring.edit.ContractDraft;
import dev.xshred.authoring.edit.Edit;
import dev.xshred.database.catalog.Coercion;
import dev.xshred.database.catalog.StoredColumn;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.catalog.StoredTable;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.layout.Audit;
import dev.xshred.engine.layout.ColumnType;
import dev.xshred.engine.layout.Table;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Proposes {@code id}, {@code refers} and {@code audit} where the real tables call for them. */
final class Proposals {
    /** What DBAs call such columns, without underscores. */
    private static final Map<Audit, Pattern> AUDIT_NAMES = new EnumMap<>(Map.of(
            Audit.INSERTED_AT, Pattern.compile("(inserted|insert|created|create|loaded|load)(at|on|date|time|ts)"),
            Audit.UPDATED_AT,
                    Pattern.compile(
                            "(last)?(updated|update|modified|changed)(at|on|date|time|ts)|last(updated|modified)"),
            Audit.SOURCE_KEY, Pattern.compile("(source|src)key"),
            Audit.SOURCE_VERSION, Pattern.compile("(source|src)version"),
            Audit.TOPIC, Pattern.compile("(kafka|source)topic"),
            Audit.PARTITION, Pattern.compile("(kafka|source)partition"),
            Audit.OFFSET, Pattern.compile("(kafka|source)offset")));

    private final TargetConnection database;
    private final StoredSchema schema;
    private final Consumer<String> notes;
    private ContractDraft draft;
    private Contract contract;

    private Proposals(
            Contract contract,
            ContractDraft draft,
            TargetConnection database,
            StoredSchema schema,
            Consumer<String> notes) {
        this.contract = contract;
        this.draft = draft;
        this.database = database;
        this.schema = schema;
        this.notes = notes;
    }

    /** The draft with every proposal that leaves it valid. */
    static ContractDraft of(
            Contract contract,
            ContractDraft draft,
            TargetConnection database,
            StoredSchema schema,
            Consumer<String> notes)
            throws SQLException {
        Proposals proposals = new Proposals(contract, draft, database, schema, notes);
        boolean taken = proposals.attempt(json -> {
            IdProposal.apply(contract.layout(), schema, json);
            return true;
        });
        if (!taken) {
            notes.accept(
                    "the target's tables have generated ids, but a key or an expression reads a column that these would replace; give each table its \"id\" by hand");
        }
        for (Table table : contract.layout().tables()) {
            StoredTable stored = schema.table(table.name()).orElse(null);
            if (stored != null) {
                proposals.references(table.name(), stored);
                proposals.audits(table.name(), stored);
            }
        }
        // The references have brought shared tables in.
        List<Table> shared = proposals.contract.layout().tables().stream()
                .filter(Table::isShared)
                .toList();
        StoredSchema referred = database.inspect(schema.name(), shared);
        shared.forEach(
                table -> referred.table(table.name()).ifPresent(stored -> proposals.audits(table.name(), stored)));
        return proposals.draft;
    }

    private void references(String name, StoredTable stored) throws SQLException {
        for (StoredTable.ForeignKey key : stored.references()) {
            Table table = contract.layout().table(name);
            boolean isOutside = contract.layout().tables().stream()
                    .noneMatch(own -> !own.isShared()
                            && own.name().equalsIgnoreCase(key.table().table()));
            if (!isOutside
                    || !key.table().schema().equals(schema.name())
                    || hasItsValue(table, stored, key.columns().get(0))) {
                continue;
            }
            for (StoredTable referred : database.target()
                    .tables(
                            database.jdbc(),
                            key.table().schema(),
                            List.of(key.table().table()))) {
                ReferenceProposal.of(table, stored, key, referred)
                        .filter(proposal -> !attempt(proposal::apply))
                        .ifPresent(proposal -> notes.accept(name + "." + proposal.column()
                                + " holds the id of a row of " + referred.name().table()
                                + "; give it \"refers\", and a \"from\" that finds that row's " + proposal.key()));
            }
        }
    }

    /** Whether the contract fills a column with what it can hold. A text is no id, if ids are numbers. */
    private static boolean hasItsValue(Table table, StoredTable stored, String column) {
        ColumnType real = stored.column(column).map(StoredColumn::type).orElse(null);
        return table.columns().stream()
                .anyMatch(mapped -> mapped.name().equalsIgnoreCase(column)
                        && (mapped.refers() != null
                                || real == null
                                || Coercion.exists(mapped.type().kind(), real.kind())));
    }

    private void audits(String name, StoredTable stored) {
        Table table = contract.layout().table(name);
        for (StoredColumn column : stored.columns()) {
            String folded = column.name().toLowerCase(Locale.ROOT).replace("_", "");
            boolean isFree = column.generation() == StoredColumn.Generation.NONE
                    && table.columns().stream()
                            .noneMatch(mapped -> mapped.name().equalsIgnoreCase(column.name()));
            AUDIT_NAMES.forEach((audit, names) -> {
                // A default notes the time of an insert well enough.
                if (isFree
                        && names.matcher(folded).matches()
                        && !(audit == Audit.INSERTED_AT && column.isGenerated())) {
                    attempt(json -> {
                        Edit.at(json, ContractDraft.placeOf(table))
                                .withObjectProperty("columns")
                                .putObject(column.name())
                                .put("audit", audit.toString());
                        return true;
                    });
                }
            });
        }
    }

    /** @param change says whether it has changed the copy that it is given as it meant to */
    private boolean attempt(Predicate<ObjectNode> change) {
        ObjectNode copy = draft.json().deepCopy().asObject();
        ContractDraft changed = new ContractDraft(copy, draft.folder());
        Optional<Contract> valid = change.test(copy) ? changed.with(List.of()) : Optional.empty();
        if (valid.isPresent()) {
            contract = valid.get();
            draft = changed;
        }
        return valid.isPresent();
    }
}
