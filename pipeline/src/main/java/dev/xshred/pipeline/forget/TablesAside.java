package dev.xshred.pipeline.forget;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.Transactions;
import dev.xshred.database.decide.Erasure;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.StoredContracts;
import dev.xshred.database.load.Loader;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.Contracts;
import dev.xshred.pipeline.definition.PipelineTarget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Erases documents from the side tables, which a migration is filling or has kept for a rollback. */
final class TablesAside implements AutoCloseable {
    private final PipelineTarget target;
    private final StoredLedger ledger;

    /** By the fingerprint of their contract. */
    private final Map<String, Loader> loaders = new HashMap<>();

    TablesAside(PipelineTarget target) {
        this.target = target;
        this.ledger = new StoredLedger(new Transactions(target.connection(), target.patience()), target.settings());
    }

    /** Call it after erasing from the live tables, so that a migration cannot copy the document again. */
    void erase(Erasure erased) {
        String sourceKey = Objects.requireNonNull(erased.sourceKey());
        for (StoredContracts.Stored contract : ledger.contracts(StoredContracts.Stage.ASIDE)) {
            TargetSettings aside = target.settings().aside(contract.fingerprint());
            List<String> keys = ledger.on(aside.side()).ask(List.of(), (entries, search) -> {
                List<String> found = new ArrayList<>(List.of(sourceKey));
                entries.lockLeftBehindBy(sourceKey).forEach(entry -> found.add(entry.sourceKey()));
                // Under that contract, a file may have another key.
                for (Entry entry : erased.entries()) {
                    if (entry.seen().ownName() != null) {
                        search.named(entry.seen().ownName(), found::add);
                    }
                }
                return found;
            });
            if (!keys.isEmpty()) {
                loaders.computeIfAbsent(
                                contract.fingerprint(),
                                any -> target.with(Contracts.loadAll(contract.json()))
                                        .loader(aside))
                        .discard(keys);
            }
        }
    }

    @Override
    public void close() {
        loaders.values().forEach(Loader::close);
        ledger.close();
    }
}
