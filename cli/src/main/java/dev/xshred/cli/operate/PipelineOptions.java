package dev.xshred.cli.operate;

import dev.xshred.cli.CommandException;
import dev.xshred.cli.Terminal;
import dev.xshred.cli.database.TargetOptions;
import dev.xshred.cli.database.WorkerReferences;
import dev.xshred.cli.input.ContractOptions;
import dev.xshred.cli.input.LimitOptions;
import dev.xshred.cli.input.SourceOptions;
import dev.xshred.cli.pipeline.Pipeline;
import dev.xshred.cli.pipeline.PipelineDefaults;
import dev.xshred.database.ConnectionSettings;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.Mapping;
import dev.xshred.database.schema.TargetSettings;
import dev.xshred.engine.Limits;
import dev.xshred.engine.contract.Contract;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** Says which pipeline a command works on: by the options that {@code load} takes, or by its file, which fills them in. */
final class PipelineOptions extends PipelineDefaults {
    private static final String URL = "connection.url";
    private static final String PASSWORD = "connection.password";

    private final Map<String, String> environment;

    @Mixin
    private ContractOptions contract = new ContractOptions();

    @Mixin
    private TargetOptions target;

    @Mixin
    private LimitOptions limits = new LimitOptions();

    private @Nullable Pipeline pipeline;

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
        this.environment = terminal.environment();
        this.target = new TargetOptions(terminal);
    }

    Chosen choose() throws IOException {
        pipeline = apply(target);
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

    /** Call after {@link #choose}, if no files were given. The options then describe the pipeline's own source. */
    ConnectionSettings source(SourceOptions options) {
        Map<String, String> source = pipeline == null ? Map.of() : pipeline.source();
        if (!isGiven("--table", "--query")) {
            fill("--table", source.get("table"), Function.identity());
            fill("--query", source.get("query"), Function.identity());
        }
        fill("--key-column", source.get("key.column"), text -> Arrays.asList(text.split("\\s*,\\s*")));
        fill("--xml-column", source.get("xml.column"), Function.identity());
        fill("--key-from", source.get("key.from"), Function.identity());
        fill("--key-to", source.get("key.to"), Function.identity());
        if (isGiven("--source") || !source.containsKey(URL)) {
            return options.connection(target);
        }
        fill("--source", source.get(URL), resolved(URL));
        fill("--source-user", source.get("connection.user"), resolved("connection.user"));
        ConnectionSettings login = options.connection(null);
        String password = source.get(PASSWORD);
        return login.password() != null || password == null
                ? login
                : new ConnectionSettings(
                        login.url(), login.user(), resolved(PASSWORD).apply(password));
    }

    boolean hasSource() {
        return pipeline != null && pipeline.hasSource();
    }

    private Function<String, String> resolved(String setting) {
        return value -> WorkerReferences.resolve("source", setting, value, environment);
    }
}
