package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.definition.PipelineFile;
import dev.xshred.pipeline.definition.PipelineTarget;
import dev.xshred.pipeline.input.FileSource;
import dev.xshred.pipeline.load.LoadPlan;
import dev.xshred.pipeline.originals.Originals;
import dev.xshred.pipeline.originals.TopicReader;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** Where a command may look for the XML of documents that are loaded. */
public final class OriginalsOptions {
    @Mixin
    private FileOptions files;

    @Mixin
    private SourceOptions source;

    @Mixin
    private KafkaOptions kafka = new KafkaOptions();

    public OriginalsOptions(Terminal terminal) {
        this.files = new FileOptions(terminal);
        this.source = new SourceOptions(terminal);
    }

    public FileOptions files() {
        return files;
    }

    /** It connects to nothing yet. The caller closes it. */
    public Originals open(PipelineOptions pipeline, PipelineTarget target, Duration timeout) throws IOException {
        PipelineFile file = pipeline.described();
        return new Originals(
                file == null
                        ? null
                        : kafka.settings(file.bootstrapServers())
                                .map(brokers -> new TopicReader(file.pipeline(), brokers, timeout))
                                .orElse(null),
                source(pipeline, target));
    }

    private LoadPlan.@Nullable From source(PipelineOptions pipeline, PipelineTarget target) {
        if (!files.isGiven() && !pipeline.namesSource(source, pipeline.target())) {
            return null;
        }
        if (source.givesRows(files, pipeline.target(), pipeline.hasSource())) {
            return new LoadPlan.FromTable(
                    pipeline.source(source, pipeline.target()), source.spec(target.contract(), target.limits()), null);
        }
        FileSource documents = source.files(files, pipeline.target(), target.contract(), target.limits());
        if (!documents.isRepeatable()) {
            throw new CommandException(
                    "the documents may be read more than once, so they cannot come from standard input.");
        }
        return new LoadPlan.FromFiles(documents);
    }
}
