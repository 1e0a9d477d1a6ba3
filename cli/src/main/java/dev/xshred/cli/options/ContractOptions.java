package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that applies a contract. */
public final class ContractOptions {
    @Option(names = "--contract", paramLabel = "FILE", description = "The mapping contract.")
    private @Nullable String contract;

    public boolean isGiven() {
        return contract != null;
    }

    /** As given: a file's path, or the JSON itself. */
    public String location() {
        if (contract == null) {
            throw new CommandException("name the contract with --contract.");
        }
        return contract;
    }

    public Contract load() {
        return Contracts.load(location());
    }
}
