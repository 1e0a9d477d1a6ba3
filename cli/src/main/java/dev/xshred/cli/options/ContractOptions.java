package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.ContractSet;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of every command that applies a contract. */
public final class ContractOptions {
    @Option(
            names = "--contract",
            paramLabel = "FILE",
            description = "The mapping contract. If it is repeated, the first that fits a document takes it.")
    private List<String> contracts = new ArrayList<>();

    public boolean isGiven() {
        return !contracts.isEmpty();
    }

    /** As given: each is a file's path, or the JSON itself. */
    public List<String> locations() {
        if (contracts.isEmpty()) {
            throw new CommandException("name the contract with --contract.");
        }
        return contracts;
    }

    public ContractSet load() {
        return Contracts.loadAll(locations());
    }
}
