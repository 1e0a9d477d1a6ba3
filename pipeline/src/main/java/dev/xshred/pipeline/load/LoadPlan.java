package dev.xshred.pipeline.load;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.source.SourceSpec;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.FileSource;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings in force for one load, from flags, the environment and the contract. */
public record LoadPlan(ContractSet contract, Limits limits, From from, Into target, Effort work) {

    public sealed interface From {}

    public record FromFiles(FileSource files) implements From {}

    /** @param versioning null if no high-water mark is recorded */
    public record FromTable(ConnectionSettings connection, SourceSpec spec, SourceSpec.@Nullable Versioning versioning)
            implements From {}

    public record Into(ConnectionSettings connection, TargetSettings settings, Duration patience, boolean fillsLog) {}

    public record Effort(Capacity capacity, int batchSize, boolean reloads) {}
}
