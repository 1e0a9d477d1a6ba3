package dev.xshred.database.migrate;

import dev.xshred.database.SetupException;
import dev.xshred.database.Side;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.catalog.StoredSchema;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.ledger.LedgerTables;
import dev.xshred.database.ledger.StoredContracts;
import dev.xshred.database.ledger.StoredContracts.Stage;
import dev.xshred.database.schema.TargetPlan;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.ContractSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Refuses a contract that needs a migration of the pipeline's tables first. */
public final class ContractGate {
    private static final int MOST_NAMED = 5;

    private ContractGate() {}

    /**
     * For whoever would make it the pipeline's contract.
     *
     * @throws SetupException if it needs more than additions, or leaves a table or a column to go stale
     */
    public static void requireOnlyAdditions(TargetConnection database, TargetSettings settings, ContractSet contract)
            throws SQLException {
        StoredSchema ledger = LedgerTables.inspect(database, TargetPlan.ledgerSchemaOf(settings), Side.LIVE);
        StoredContracts contracts =
                StoredContracts.in(database, ledger, settings.pipeline()).orElse(null);
        if (contracts != null) {
            requireSameName(database, ledger, settings, contract);
            refuse(
                    changes(database, settings, contracts, contract.fingerprint(), () -> contract),
                    change -> !change.kind().isAddition());
        }
    }

    /** A pipeline is named after its root table, unless something else names it. */
    public static void requireSameName(
            TargetConnection database, StoredSchema ledger, TargetSettings settings, ContractSet contract)
            throws SQLException {
        String root = contract.layout().root().name();
        String was = Wording.was(new Wording(contract).of(root));
        if (!was.isEmpty()
                && settings.pipeline().equals(root)
                && new StoredContracts(database, ledger, root).at(Stage.CURRENT).isEmpty()
                && new StoredContracts(database, ledger, was).at(Stage.CURRENT).isPresent()) {
            throw new SetupException("the pipeline has the name of its root table, which was " + was
                    + ". Keep that with \"name\": \"" + was + "\" in the contract, and run xshred migrate");
        }
    }

    /**
     * For every writer, each time that it connects. One that has read fewer columns is let in: it may be a task that has
     * yet to be restarted, or a retry.
     *
     * @throws Superseded if a migration has left this contract behind
     * @throws SetupException if it would write rows that do not go with the others
     */
    public static void requireNotSuperseded(
            TargetConnection database, TargetSettings settings, String fingerprint, String json) throws SQLException {
        StoredContracts contracts = !settings.side().isLive()
                ? null
                : StoredContracts.in(
                                database,
                                database.inspect(TargetPlan.ledgerSchemaOf(settings), List.of(LedgerTables.CONTRACTS)),
                                settings.pipeline())
                        .orElse(null);
        if (contracts == null) {
            return;
        }
        Predicate<SchemaChange> wrong =
                change -> change.kind().makesWritersWrong() || change.kind() == SchemaChange.Kind.RENAME;
        List<SchemaChange> changes = changes(database, settings, contracts, fingerprint, () -> Contracts.loadAll(json));
        if (contracts.has(Stage.LEAVING, fingerprint)
                || (changes.stream().anyMatch(change -> change.kind() == SchemaChange.Kind.MOVE || wrong.test(change))
                        && (contracts.has(Stage.PREVIOUS, fingerprint) || contracts.has(Stage.ASIDE, fingerprint)))) {
            throw new Superseded(settings.pipeline());
        }
        refuse(changes, wrong);
    }

    private static List<SchemaChange> changes(
            TargetConnection database,
            TargetSettings settings,
            StoredContracts contracts,
            String fingerprint,
            Supplier<ContractSet> contract)
            throws SQLException {
        StoredContracts.Stored current = contracts.has(Stage.CURRENT, fingerprint)
                ? null
                : contracts.at(Stage.CURRENT).orElse(null);
        return current == null
                ? List.of()
                : new Situation(database, settings, new Counterparts(Contracts.loadAll(current.json()), contract.get()))
                        .changes();
    }

    private static void refuse(List<SchemaChange> changes, Predicate<SchemaChange> refused) {
        List<String> named =
                changes.stream().filter(refused).map(SchemaChange::toString).toList();
        if (!named.isEmpty()) {
            throw new SetupException("the contract needs more than additions to the pipeline's tables: "
                    + String.join("; ", named.subList(0, Math.min(MOST_NAMED, named.size())))
                    + (named.size() > MOST_NAMED ? "; and " + (named.size() - MOST_NAMED) + " more" : "")
                    + ". Run xshred migrate, which shows its plan first");
        }
    }
}
