package dev.xshred.cli.input;

import dev.xshred.engine.Contracts;
import dev.xshred.engine.contract.Contract;
import picocli.CommandLine.Option;

/** The options of every command that applies a contract. */
public final class ContractOptions {
    @Option(names = "--contract", required = true, paramLabel = "FILE", description = "The mapping contract.")
    private String contract = "";

    /** As given: a file's path, or the JSON itself. */
    public String location() {
        return contract;
    }

    public Contract load() {
        return Contracts.load(contract);
    }
}
