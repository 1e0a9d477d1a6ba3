package dev.xshred.pipeline.definition;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.fit.Mapping;
import dev.xshred.database.load.Loader;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.pipeline.PipelineException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's tables and ledger, and what is needed to work on them.
 *
 * @param contract null if neither it nor a pipeline's file was given
 * @param patience how long to retry after transient errors
 */
public record PipelineTarget(
        @Nullable ContractSet contract,
        Limits limits,
        ConnectionSettings connection,
        TargetSettings settings,
        Duration patience) {

    public ContractSet requiredContract() {
        if (contract == null) {
            throw new PipelineException("give the pipeline's file, or its --contract.");
        }
        return contract;
    }

    public PipelineTarget with(ContractSet other) {
        return new PipelineTarget(other, limits, connection, settings, patience);
    }

    public Loader loader(TargetSettings with) {
        return loader(with, Loader.Listener.NONE);
    }

    public Loader loader(TargetSettings with, Loader.Listener listener) {
        return new Loader(connection, with, Mapping.of(requiredContract(), limits), patience, listener);
    }
}
