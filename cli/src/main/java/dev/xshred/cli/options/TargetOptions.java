package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.TargetSettings;
import dev.xshred.engine.contract.ContractSet;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that works on a pipeline's tables or ledger. */
public final class TargetOptions {
    @Mixin
    private TargetLogin login;

    @Mixin
    private SchemaOption schema = new SchemaOption();

    @Option(names = "--ledger-schema", paramLabel = "NAME", description = "Default: the tables' schema.")
    private @Nullable String ledgerSchema;

    @Option(names = "--pipeline", paramLabel = "NAME", description = "Its name in the ledger. Default: the contract's.")
    private @Nullable String pipeline;

    @Option(
            names = "--deletes",
            paramLabel = "keep|apply",
            description = "What becomes of the rows of a deleted document. Default: keep.")
    private TargetSettings.Deletes deletes = TargetSettings.Deletes.KEEP;

    @Option(
            names = "--existing-rows",
            paramLabel = "reject|keep|replace",
            description = "What to do if the tables have existing rows that differ from a document's. Default: reject.")
    private TargetSettings.ExistingRows existingRows = TargetSettings.ExistingRows.REJECT;

    @Option(names = "--no-create", description = "Create no schema or table.")
    private boolean noCreate;

    @Option(
            names = "--evolve",
            negatable = true,
            description =
                    "Whether missing columns are added. Default: yes, unless the contract is imported or says no.")
    private @Nullable Boolean evolve;

    @Option(
            names = {"--retry-timeout", "--connection-timeout"},
            paramLabel = "SECONDS",
            description = "How long to try again after a lost connection or a deadlock. Default: ${DEFAULT-VALUE}.")
    private int patienceSeconds = 30;

    public TargetOptions(Terminal terminal) {
        this.login = new TargetLogin(terminal);
    }

    public TargetLogin login() {
        return login;
    }

    /** @param contract gives the defaults; without one, {@code --pipeline} is required */
    public TargetSettings settings(@Nullable ContractSet contract) {
        if (pipeline == null && contract == null) {
            throw new CommandException("name the pipeline with --pipeline, or give its --contract.");
        }
        return new TargetSettings(
                pipeline != null ? pipeline : Objects.requireNonNull(contract).name(),
                schema.of(contract),
                ledgerSchema,
                deletes,
                existingRows,
                !noCreate,
                evolve != null ? evolve : contract == null || contract.autoEvolve());
    }

    /** How long to retry after transient errors. */
    public Duration patience() {
        if (patienceSeconds < 0) {
            throw new CommandException("--retry-timeout must be 0 or more.");
        }
        return Duration.ofSeconds(patienceSeconds);
    }
}
