package dev.xshred.cli.options;

import dev.xshred.engine.contract.ContractSet;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where in the target a contract's tables are. */
public final class SchemaOption {
    @Option(
            names = "--target-schema",
            paramLabel = "NAME",
            description = "The tables' schema. Default: the contract's, else the login's.")
    private @Nullable String schema;

    /** Null for the login's default. */
    public @Nullable String of(@Nullable ContractSet contract) {
        return schema != null || contract == null ? schema : contract.source().targetSchema();
    }
}
