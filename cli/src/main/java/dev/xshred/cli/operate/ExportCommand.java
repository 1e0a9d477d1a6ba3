package dev.xshred.cli.operate;

import dev.xshred.cli.options.Omits;
import dev.xshred.cli.options.PipelineOptions;
import dev.xshred.cli.options.PostOptions;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.export.Export;
import dev.xshred.pipeline.output.Output;
import dev.xshred.pipeline.output.Packing;
import dev.xshred.pipeline.output.RecordFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = {
            "Rebuild XML documents from the tables, and name the columns that cannot be reversed.",
            "Exits with 1 if shredding a rebuilt document does not give its rows again."
        },
        footer = {"  xshred export orders.pipeline.json --out orders/", "  xshred export orders.pipeline.json 1017"})
@Omits({Omits.Group.DELETES, Omits.Group.EXISTING_ROWS, Omits.Group.CREATING})
public final class ExportCommand implements Callable<Integer> {

    private final Terminal terminal;

    @Parameters(paramLabel = "KEY", arity = "0..*", description = "Source keys. Default: all documents.")
    private List<String> keys = List.of();

    @Option(names = "--document-key", description = "The keys are those of the root table.")
    private boolean byDocument;

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description =
                    "A new folder, with one file per document. Default: standard output, inside <documents> unless"
                            + " there is one KEY.")
    private @Nullable Path out;

    @Option(names = "--deleted", description = "Include the rows that deleted documents have left.")
    private boolean deleted;

    @Mixin
    private PipelineOptions pipeline;

    @Mixin
    private PostOptions post;

    ExportCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
        this.post = new PostOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Output.Opener destination = post.poster(out)
                .map(Output::each)
                .orElseGet(() ->
                        out == null ? RecordFile.toStream(terminal.bytesOut(), Packing.PLAIN) : Output.folder(out));
        Export.Result result = new Export(keys, byDocument, deleted).run(pipeline.choose(), destination);
        ExportReport.print(result.tally(), terminal.err());
        return result.tally().allComeBack() && result.refused() == 0 ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }
}
