package dev.xshred.cli.cluster;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.pipeline.definition.PipelineFile;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The pipeline's file. Commands whose arguments are keys take it as -f, so that spelling works here too. */
final class PipelineArgument {
    @Parameters(
            paramLabel = "PIPELINE",
            arity = "0..1",
            description = "The pipeline's JSON file: see docs/deployment.md.")
    private @Nullable Path argument;

    @Option(
            names = {"-f", "--pipeline-file"},
            paramLabel = "FILE",
            description = "The same as PIPELINE.")
    private @Nullable Path option;

    PipelineFile read() throws IOException {
        if (argument != null && option != null) {
            throw new CommandException("there are two pipelines. Name one file, with or without -f.");
        }
        Path file = argument != null ? argument : option;
        if (file == null) {
            throw new CommandException("name the pipeline's JSON file: see docs/deployment.md.");
        }
        return PipelineFile.read(file);
    }
}
