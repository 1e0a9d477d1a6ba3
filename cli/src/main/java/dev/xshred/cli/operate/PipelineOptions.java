package dev.xshred.cli.operate;

import dev.xshred.cli.options.ContractOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.PipelineDefaults;
import dev.xshred.cli.options.TargetOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.definition.PipelineTarget;
import java.io.IOException;
import picocli.CommandLine.Mixin;

/** Says which pipeline a command works on: by the options that {@code load} takes, or by its file, which fills them in. */
final class PipelineOptions extends PipelineDefaults {

    @Mixin
    private ContractOptions contract = new ContractOptions();

    @Mixin
    private TargetOptions target;

    @Mixin
    private LimitOptions limits = new LimitOptions();

    PipelineOptions(Terminal terminal) {
        super(terminal);
        this.target = new TargetOptions(terminal);
    }

    PipelineTarget choose() throws IOException {
        apply(target);
        if (!contract.isGiven() && !isGiven("--pipeline")) {
            throw new CommandException("give the pipeline's file with -f, or its --contract.");
        }
        ContractSet chosen = contract.isGiven() ? contract.load() : null;
        return new PipelineTarget(
                chosen, limits.limits(), target.login().testedConnection(), target.settings(chosen), target.patience());
    }

    TargetOptions target() {
        return target;
    }
}
