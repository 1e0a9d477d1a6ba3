package dev.xshred.cli.records;

import dev.xshred.cli.options.Omits;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.output.Packing;
import dev.xshred.pipeline.output.Split;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "split",
        description = "Cut record files of any size into documents, or into smaller record files.",
        footer = "  xshred split --split /orders/order --records 10000 --gzip --out parts all.xml")
@Omits(Omits.Group.ROW_LIMIT)
public final class SplitCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "FOLDER",
            description = "Where to write. Existing files are never replaced.")
    private Path folder = Path.of("");

    @Option(
            names = "--records",
            paramLabel = "N",
            description = "Put N records in each file, inside the elements that were around them. Default: each"
                    + " record is a document of its own.")
    private @Nullable Integer recordsEach;

    @Option(names = "--gzip", description = "Compress each file.")
    private boolean gzip;

    @Mixin
    private RecordOptions records;

    SplitCommand(Terminal terminal) {
        this.terminal = terminal;
        this.records = new RecordOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        if (records.files().splitting() == null) {
            throw new CommandException("say where the records are, for example with --split /orders/order.");
        }
        if (recordsEach != null && recordsEach < 1) {
            throw new CommandException("--records must be 1 or more.");
        }
        records.files().selection().refuseFolderAround(folder);
        Split.Written written = new Split(
                        folder,
                        recordsEach,
                        gzip ? Packing.GZIP : Packing.PLAIN,
                        records.changesRecords() ? records.embedder() : null,
                        records.capacity())
                .run(records.open(), records::leaveOut);
        terminal.out()
                .printf(
                        Locale.ROOT,
                        "%,d records in %,d files, %,d left out%n",
                        written.records(),
                        written.files(),
                        written.leftOut());
        return written.leftOut() > 0 ? ExitStatus.REJECTED_OR_DIFFERENT : ExitStatus.OK;
    }
}
