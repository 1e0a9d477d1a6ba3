package dev.xshred.cli.operate;

import dev.xshred.cli.CommandException;
import dev.xshred.cli.Terminal;
import dev.xshred.cli.database.TargetOptions;
import dev.xshred.cli.database.WorkerReferences;
import dev.xshred.cli.input.LimitOptions;
import dev.xshred.cli.input.SourceOptions;
import dev.xshred.cli.pipeline.Pipeline;
import dev.xshred.cli.pipeline.PipelineFile;
import dev.xshred.database.ConnectionSettings;
import dev.xshred.database.load.Loader;
import dev.xshred.database.load.Mapping;
import dev.xshred.database.schema.TargetSettings;
import dev.xshred.engine.Contracts;
import dev.xshred.engine.Limits;
import dev.xshred.engine.contract.Contract;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Says which pipeline a command works on: by the options that {@code load} takes, or by its file, which fills them in. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
final class PipelineOptions {
    private static final String URL = "connection.url";
    private static final String PASSWORD = "connection.password";

    private final Map<String, String> environment;

    @Option(
            names = {"-f", "--pipeline-file"},
            paramLabel = "FILE",
            description = "The pipeline's JSON file, which gives every option below that you leave out.")
    private @Nullable Path file;

    @Option(names = "--contract", paramLabel = "FILE", description = "The mapping contract.")
    private @Nullable String contract;

    @Mixin
    private TargetOptions target;

    @Mixin
    private LimitOptions limits = new LimitOptions();

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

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
        if (file == null && contract == null && !isGiven("--pipeline")) {
            throw new CommandException("give the pipeline's file with -f, or its --contract.");
        }
        Pipeline described = file == null ? null : PipelineFile.read(file).pipeline();
        pipeline = described;
        Contract chosen = contract != null ? Contracts.load(contract) : described == null ? null : described.contract();
        if (described != null) {
            fillTarget(described);
        }
        return new Chosen(
                chosen, limits.limits(), target.login().testedConnection(), target.settings(chosen), target.patience());
    }

    TargetOptions target() {
        return target;
    }

    private void fillTarget(Pipeline described) {
        Map<String, String> sink = described.target();
        fill("--pipeline", described.name(), Function.identity());
        fill("--target-schema", sink.get("target.schema"), Function.identity());
        fill("--ledger-schema", sink.get("ledger.schema"), Function.identity());
        fill("--deletes", sink.get("deletes"), text -> TargetSettings.Deletes.valueOf(text.toUpperCase(Locale.ROOT)));
        fill("--no-create", sink.get("auto.create"), text -> !Boolean.parseBoolean(text));
        fill("--no-evolve", sink.get("auto.evolve"), text -> !Boolean.parseBoolean(text));
        fill("--max-document-bytes", Integer.toString(described.maxDocumentBytes()), Integer::valueOf);
        for (String limit : List.of("max.depth", "max.rows", "max.entity.expansions")) {
            fill("--" + limit.replace('.', '-'), described.transform().get(limit), Integer::valueOf);
        }
        target.login().defaultTo(sink);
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

    private void fill(String option, @Nullable String setting, Function<String, ?> parser) {
        if (setting != null && !isGiven(option)) {
            try {
                command.findOption(option).setValue(parser.apply(setting.strip()));
            } catch (IllegalArgumentException e) {
                throw new CommandException(file + ": " + setting + " is no value for " + option + ".", e);
            }
        }
    }

    private boolean isGiven(String... options) {
        return Stream.of(options).anyMatch(command.commandLine().getParseResult()::hasMatchedOption);
    }
}
