package dev.xshred.cli.operate;

import dev.xshred.cli.options.PipelineOptions;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.export.Export;
import dev.xshred.pipeline.export.ExportTally;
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
        footer = {
            "  xshred export -f orders.pipeline.json --out orders/",
            "  xshred export -f orders.pipeline.json 1017"
        })
public final class ExportCommand implements Callable<Integer> {

    private final Terminal terminal;

    @Parameters(paramLabel = "KEY", arity = "0..*", description = "Source keys. Default: all documents.")
    private List<String> keys = List.of();

    @Option(names = "--document-key", description = "The keys are those of the root table.")
    private boolean byDocument;

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "A new folder, for a file a document. Default: standard output, inside <documents> unless"
                    + " there is one KEY.")
    private @Nullable Path out;

    @Option(names = "--deleted", description = "Include the rows that deleted documents have left.")
    private boolean deleted;

    @Mixin
    private PipelineOptions pipeline;

    ExportCommand(Terminal terminal) {
        this.terminal = terminal;
        this.pipeline = new PipelineOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        ExportTally tally = new Export(keys, byDocument, deleted).run(pipeline.choose(), out, terminal.bytesOut());
        ExportReport.print(tally, terminal.err());
        return tally.allComeBack() ? ExitStatus.OK : ExitStatus.REJECTED_OR_DIFFERENT;
    }
}
