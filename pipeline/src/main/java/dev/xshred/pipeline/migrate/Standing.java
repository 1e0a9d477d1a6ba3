package dev.xshred.pipeline.migrate;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.dialect.TargetConnection;
import dev.xshred.database.ledger.StoredContracts.Stage;
import dev.xshred.database.ledger.StoredContracts.Stored;
import dev.xshred.database.migrate.Cleanup;
import dev.xshred.database.migrate.Leftovers;
import dev.xshred.database.migrate.Situation;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.PipelineException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * How far a migration has come, according to the ledger.
 *
 * @param from the contract in use or, once the switch is made, the one that it was made from
 * @param isUnfinished whether a migration has switched to the contract in use, and has more to do
 * @param aside the contracts that have side tables
 */
record Standing(ContractSet from, ContractSet to, boolean hasSwitched, boolean isUnfinished, List<Stored> aside) {
    /** @param wanted not looked at for a rollback */
    static Standing read(StoredLedger ledger, ContractSet wanted, boolean rollsBack) {
        Stored current = ledger.contracts(Stage.CURRENT).stream()
                .findFirst()
                .orElseThrow(
                        () -> new PipelineException(
                                "the ledger has no contract of the pipeline " + ledger.pipeline()
                                        + " to compare with. It gets one when load or the sink starts, so run that once with the contract in use."));
        Optional<Stored> leaving = ledger.contracts(Stage.LEAVING).stream().findFirst();
        Optional<Stored> previous = ledger.contracts(Stage.PREVIOUS).stream().findFirst();
        // A rollback leaves no previous contract, so a leaving contract without one means that a rollback was
        // interrupted.
        ContractSet to = !rollsBack
                ? wanted
                : Contracts.loadAll(previous.or(() -> leaving.map(any -> current))
                        .orElseThrow(
                                () -> new PipelineException(
                                        "there is no migration to roll back. To go to another contract, name it and give --apply."))
                        .json());
        boolean hasSwitched = current.fingerprint().equals(to.fingerprint());
        ContractSet from = hasSwitched && leaving.isEmpty()
                ? to
                : Contracts.loadAll((hasSwitched ? leaving.orElseThrow() : current).json());
        return new Standing(from, to, hasSwitched, hasSwitched && leaving.isPresent(), ledger.contracts(Stage.ASIDE));
    }

    private boolean hasTablesAside() {
        return aside.stream().anyMatch(contract -> contract.fingerprint().equals(to.fingerprint()));
    }

    boolean rebuilds(Situation situation) {
        return hasTablesAside()
                || situation.changes().stream().anyMatch(change -> change.kind().needsRebuild());
    }

    /** For a rebuild. A rollback loses nothing, since the live tables are kept as side tables. */
    Leftovers leftovers(Migration.Wishes wishes) {
        return wishes.rollsBack() && hasTablesAside() ? Leftovers.DROP : wishes.leftovers();
    }

    /**
     * What earlier migrations left behind. It excludes this migration's own tables, also when it resumes after a kill.
     */
    Cleanup cleanup(TargetConnection database, TargetSettings settings) throws SQLException {
        return new Cleanup(
                database,
                settings,
                isUnfinished ? null : from.layout(),
                aside.stream()
                        .filter(contract -> !contract.fingerprint().equals((isUnfinished ? from : to).fingerprint()))
                        .toList());
    }
}
