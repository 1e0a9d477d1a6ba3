package dev.xshred.cli.records;

import dev.xshred.cli.options.Omits;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.output.Join;
import dev.xshred.pipeline.output.Output;
import dev.xshred.pipeline.output.RecordFile;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "join",
        description = "Combine documents, or the records of several files, into one record file.",
        footer = "  xshred join --root orders --out all.xml.gz orders/")
@Omits(Omits.Group.ROW_LIMIT)
public final class JoinCommand implements Callable<Integer> {
    @Option(
            names = "--root",
            paramLabel = "NAME",
            description = "The output's root element. Default: ${DEFAULT-VALUE}.")
    private String root = "records";

    @Mixin
    private RecordFileOptions output;

    @Mixin
    private RecordOptions records;

    JoinCommand(Terminal terminal) {
        this.output = new RecordFileOptions(terminal);
        this.records = new RecordOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Join join = new Join(root, records.embedder(), records.capacity());
        Output.Opener destination = output.destination(RecordFile::toServer);
        long leftOut = join.run(records.open(), destination, records::leaveOut);
        return leftOut > 0 ? ExitStatus.REJECTED_OR_DIFFERENT : ExitStatus.OK;
    }
}
