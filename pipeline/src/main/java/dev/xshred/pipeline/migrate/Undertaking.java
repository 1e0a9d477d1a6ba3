package dev.xshred.pipeline.migrate;

import dev.xshred.database.fit.Mapping;
import dev.xshred.database.ledger.Backlog;
import dev.xshred.database.ledger.Sought;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.migrate.Counterparts;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.engine.document.Document;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.originals.Originals;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What every pass over a pipeline's documents works with.
 *
 * @param target with the new contract
 * @param ledger of the live tables. Its transactions are those of the migration's own thread
 */
record Undertaking(
        PipelineTarget target,
        Counterparts names,
        Originals originals,
        Capacity capacity,
        StoredLedger ledger,
        Migration.Listener listener) {
    Mapping mapping() {
        return Mapping.of(names.to(), target.limits());
    }

    Mapping formerMapping() {
        return Mapping.of(names.from(), target.limits());
    }

    List<Originals.Store> stores() {
        return originals.stores(target, names.from());
    }

    Function<Sought.Place, Optional<Document>> records() {
        return originals.records(names.to(), names.from());
    }

    /** About how many documents the pipeline has. */
    long documents() {
        return ledger.counts().getOrDefault(Status.LOADED, 0L);
    }

    /** The caller closes it. */
    Spool list(Search search) {
        Spool sought = new Spool();
        return ledger.inquire((database, schema) -> {
            sought.clear();
            search.run(new Backlog(database, schema, ledger.pipeline()), entry -> sought.add(entry.spell()));
            return sought;
        });
    }

    interface Search {
        void run(Backlog backlog, Consumer<Sought> found) throws SQLException;
    }
}
