package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.database.TargetSettings;
import dev.xshred.database.connection.ConnectionSettings;
import dev.xshred.database.dialect.Mode;
import dev.xshred.pipeline.definition.Pipeline;
import dev.xshred.pipeline.definition.PipelineFile;
import dev.xshred.pipeline.login.WorkerReferences;
import dev.xshred.pipeline.produce.PolledTopic;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Lets a pipeline's file fill in the options that a command line leaves out. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields.
public class PipelineDefaults {
    private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(5);
    private static final String URL = "connection.url";
    private static final String PASSWORD = "connection.password";

    private final Map<String, String> environment;

    @Option(
            names = {"-f", "--pipeline-file"},
            paramLabel = "FILE",
            description =
                    "The pipeline's JSON file, which gives the contract, the target and their options. As the first argument it needs no -f.")
    private @Nullable Path file;

    private CommandSpec command;

    private @Nullable Pipeline pipeline;
    private @Nullable PipelineFile read;

    public PipelineDefaults(Terminal terminal) {
        this.environment = terminal.environment();
    }

    @Spec(Spec.Target.MIXEE)
    final void mixInto(CommandSpec command) {
        this.command = command;
        command.preprocessor(new PlainPipelineFile());
    }

    /** Fills in the contract, the limits and the target, if there is a file. */
    public final void apply(TargetOptions target) throws IOException {
        if (file == null) {
            return;
        }
        read = PipelineFile.read(file);
        Pipeline described = read.pipeline();

        pipeline = described;
        Map<String, String> sink = described.target();
        fill("--contract", described.contract().selfContainedJson(), List::of);
        fill("--pipeline", described.name(), Function.identity());
        fill("--target-schema", sink.get("target.schema"), Function.identity());
        fill("--ledger-schema", sink.get("ledger.schema"), Function.identity());
        fill("--deletes", sink.get("deletes"), text -> TargetSettings.Deletes.valueOf(text.toUpperCase(Locale.ROOT)));
        fill(
                "--existing-rows",
                sink.get("existing.rows"),
                text -> TargetSettings.ExistingRows.valueOf(text.toUpperCase(Locale.ROOT)));
        fill("--no-create", sink.get("auto.create"), text -> !Boolean.parseBoolean(text));
        fill("--evolve", sink.get("auto.evolve"), Boolean::valueOf);
        fill("--max-document-bytes", Integer.toString(described.maxDocumentBytes()), Integer::valueOf);
        for (String limit : List.of("max.depth", "max.rows", "max.entity.expansions")) {
            fill("--" + limit.replace('.', '-'), described.transform().get(limit), Integer::valueOf);
        }
        target.login().defaultTo(sink);
    }

    /** Call after {@link #apply}, if no files were given. The options then describe the pipeline's own source. */
    public final ConnectionSettings source(SourceOptions options, TargetOptions target) {
        Map<String, String> source = pipeline == null ? Map.of() : pipeline.source();
        if (!isGiven("--table", "--query")) {
            if (hasSource()) {
                options.describePipelinesSource();
            }
            fill("--table", source.get("table"), Function.identity());
            fill("--query", source.get("query"), Function.identity());
        }
        fill("--key-column", source.get("key.column"), text -> Arrays.asList(text.split("\\s*,\\s*")));
        fill("--xml-column", source.get("xml.column"), Function.identity());
        fill("--key-from", source.get("key.from"), Function.identity());
        fill("--key-to", source.get("key.to"), Function.identity());
        if (!isGiven("--mode", "--shards", "--key-from", "--key-to", "--table", "--query")) {
            fill("--mode", source.get("mode"), text -> Mode.valueOf(text.toUpperCase(Locale.ROOT)));
            fill("--version-column", source.get("version.column"), Function.identity());
            fill("--version-zone", source.get("version.zone"), ZoneId::of);
            fill("--no-validate-version", source.get("validate.version"), text -> !Boolean.parseBoolean(text));
        }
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

    /** Null without a file. Call after {@link #apply}. */
    public final @Nullable PipelineFile described() {
        return read;
    }

    public final boolean hasSource() {
        return pipeline != null && pipeline.hasSource();
    }

    /** Whether the file, the options or the Python extractor's one database give a table to read. */
    public final boolean namesSource(SourceOptions options, TargetOptions target) {
        return hasSource() || options.isGiven() || target.login().namesServer();
    }

    /** Whether no option narrows the file's source, or names other rows. */
    public final boolean hasOwnSource() {
        return hasSource() && !isGiven("--table", "--query", "--key-column", "--key-from", "--key-to", "--shards");
    }

    /** Null unless a file is given whose own poller fills the topic. */
    public final @Nullable PolledTopic polledTopic(KafkaOptions kafka, Duration patience) throws IOException {
        Duration timeout = Collections.max(List.of(patience, LEAST_TIMEOUT));
        return read == null
                ? null
                : PolledTopic.of(read.pipeline(), kafka.settings(read.bootstrapServers()), timeout)
                        .orElse(null);
    }

    private Function<String, String> resolved(String setting) {
        return value -> WorkerReferences.resolve("source", setting, value, environment);
    }

    /** Sets an option, if the command has it and was not given it. */
    private void fill(String name, @Nullable String setting, Function<String, ?> parser) {
        OptionSpec option = command.findOption(name);
        if (option != null && setting != null && !isGiven(name)) {
            try {
                option.setValue(parser.apply(setting.strip()));
            } catch (IllegalArgumentException | DateTimeException e) {
                throw new CommandException(file + ": " + setting + " is not a valid value for " + name + ".", e);
            }
        }
    }

    protected final boolean isGiven(String... options) {
        return Stream.of(options).anyMatch(command.commandLine().getParseResult()::hasMatchedOption);
    }
}
