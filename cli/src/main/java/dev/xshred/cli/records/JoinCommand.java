package dev.xshred.cli.records;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.xshred.cli.CommandException;
import dev.xshred.cli.ExitStatus;
import dev.xshred.cli.Terminal;
import dev.xshred.cli.input.FileOptions;
import dev.xshred.cli.input.InOrder;
import dev.xshred.cli.input.LimitOptions;
import dev.xshred.cli.input.WorkOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "join",
        description = "Combine documents, or the records of several files, into one record file.",
        footer = "  xshred join --root orders --out all.xml.gz orders/")
public final class JoinCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    private FileOptions files;

    @Option(names = "--root", paramLabel = "NAME", description = "The element around them. Default: ${DEFAULT-VALUE}.")
    private String root = "records";

    @Option(names = "--out", paramLabel = "FILE", description = "A new file. Default: standard output.")
    private @Nullable Path file;

    @Option(names = "--gzip", description = "Compress it, as a name that ends in .gz does.")
    private boolean gzip;

    @Mixin
    private WorkOptions work = new WorkOptions();

    @Mixin
    private LimitOptions limits = new LimitOptions();

    JoinCommand(Terminal terminal) {
        this.terminal = terminal;
        this.files = new FileOptions(terminal);
    }

    @Override
    public Integer call() throws IOException {
        Embedder embedder = new Embedder(limits.limits());
        if (!Embedder.isName(root)) {
            throw new CommandException("--root must be an element's name, without a prefix.");
        }
        boolean packed = gzip || String.valueOf(file).toLowerCase(Locale.ROOT).endsWith(".gz");
        OutputFile.Packing packing = packed ? OutputFile.Packing.GZIP : OutputFile.Packing.PLAIN;
        try (InOrder<Embedder.Element> records = work.inOrder(files.open(limits.limits()), embedder::of)) {
            if (file == null) {
                try (OutputStream out = packing.around(terminal.bytesOut())) {
                    return join(records, out);
                }
            }
            try (OutputFile out = new OutputFile(file, packing)) {
                int status = join(records, out.out());
                out.finish();
                return status;
            }
        }
    }

    private int join(Iterable<Embedder.Element> records, OutputStream out) throws IOException {
        int status = ExitStatus.OK;
        out.write(("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<" + root + ">\n").getBytes(UTF_8));
        for (Embedder.Element record : records) {
            if (record.fault() == null) {
                out.write(record.markup().getBytes(UTF_8));
                out.write('\n');
            } else {
                terminal.err().println("Left out " + record.name() + ": " + record.fault());
                status = ExitStatus.REJECTED_OR_DIFFERENT;
            }
        }
        out.write(("</" + root + ">\n").getBytes(UTF_8));
        return status;
    }
}
