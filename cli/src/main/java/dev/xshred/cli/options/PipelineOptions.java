package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.contract.ContractSet;
import dev.xshred.pipeline.definition.PipelineTarget;
import java.io.IOException;
import picocli.CommandLine.Mixin;

/** Says which pipeline a command works on: by the options that {@code load} takes, or by its file, which fills them in. */
public final class PipelineOptions extends PipelineDefaults {

    @Mixin
    private ContractOptions contract = new ContractOptions();

    @Mixin
    private TargetOptions target;

    @Mixin
    private LimitOptions limits = new LimitOptions();

    public PipelineOptions(Terminal terminal) {
        super(terminal);
        this.target = new TargetOptions(terminal);
    }

    public PipelineTarget choose() throws IOException {
        apply(target);
        if (!contract.isGiven() && !isGiven("--pipeline")) {
            throw new CommandException("give the pipeline's file, or its --contract.");
        }
        ContractSet chosen = contract.isGiven() ? contract.load() : null;
        return new PipelineTarget(
                chosen, limits.limits(), target.login().testedConnection(), target.settings(chosen), target.patience());
    }

    public TargetOptions target() {
        return target;
    }
}
