package dev.xshred.cli.operate;

import dev.xshred.cli.CommandException;
import dev.xshred.cli.Terminal;
import dev.xshred.cli.database.TargetOptions;
import dev.xshred.cli.input.ContractOptions;
import dev.xshred.cli.input.LimitOptions;
import dev.xshred.cli.pipeline.PipelineDefaults;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.Mapping;
import dev.xshred.engine.contract.Contract;
import dev.xshred.engine.document.Limits;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** Says which pipeline a command works on: by the options that {@code load} takes, or by its file, which fills them in. */
final class PipelineOptions extends PipelineDefaults {

    @Mixin
    private ContractOptions contract = new ContractOptions();

    @Mixin
    private TargetOptions target;

    @Mixin
    private LimitOptions limits = new LimitOptions();

    /** @param contract null if neither it nor a pipeline's file was given */
    record Chosen(
            @Nullable Contract contract,
            Limits limits,
            ConnectionSettings connection,
            TargetSettings settings,
            Duration patience) {

        Contract requiredContract() {
            if (contract == null) {
                throw new CommandException("give the pipeline's file with -f, or its --contract.");
            }
            return contract;
        }

        Loader loader(TargetSettings with) {
            return new Loader(connection, with, Mapping.of(requiredContract()), patience, Loader.Listener.NONE);
        }
    }

    PipelineOptions(Terminal terminal) {
        super(terminal);
        this.target = new TargetOptions(terminal);
    }

    Chosen choose() throws IOException {
        apply(target);
        if (!contract.isGiven() && !isGiven("--pipeline")) {
            throw new CommandException("give the pipeline's file with -f, or its --contract.");
        }
        Contract chosen = contract.isGiven() ? contract.load() : null;
        return new Chosen(
                chosen, limits.limits(), target.login().testedConnection(), target.settings(chosen), target.patience());
    }

    TargetOptions target() {
        return target;
    }
}
