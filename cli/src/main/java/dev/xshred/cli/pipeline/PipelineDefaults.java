package dev.xshred.cli.pipeline;

import dev.xshred.cli.CommandException;
import dev.xshred.cli.database.TargetOptions;
import dev.xshred.database.schema.TargetSettings;
import java.io.IOException;
import java.nio.file.Path;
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
    @Option(
            names = {"-f", "--pipeline-file"},
            paramLabel = "FILE",
            description = "The pipeline's JSON file, which gives the contract, the target and their options.")
    private @Nullable Path file;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    /** Fills in the contract, the limits and the target. Null if there is no file. */
    public final @Nullable Pipeline apply(TargetOptions target) throws IOException {
        if (file == null) {
            return null;
        }
        Pipeline described = PipelineFile.read(file).pipeline();
        Map<String, String> sink = described.target();
        fill("--contract", described.contract().json(), Function.identity());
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
        return described;
    }

    /** Sets an option, if the command has it and was not given it. */
    protected final void fill(String name, @Nullable String setting, Function<String, ?> parser) {
        OptionSpec option = command.findOption(name);
        if (option != null && setting != null && !isGiven(name)) {
            try {
                option.setValue(parser.apply(setting.strip()));
            } catch (IllegalArgumentException e) {
                throw new CommandException(file + ": " + setting + " is no value for " + name + ".", e);
            }
        }
    }

    protected final boolean isGiven(String... options) {
        return Stream.of(options).anyMatch(command.commandLine().getParseResult()::hasMatchedOption);
    }
}
