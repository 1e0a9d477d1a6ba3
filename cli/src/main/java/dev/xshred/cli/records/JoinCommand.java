package dev.xshred.cli.records;

import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.ExitStatus;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.output.Join;
import dev.xshred.pipeline.output.Packing;
import java.io.IOException;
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
        boolean packed = gzip || String.valueOf(file).toLowerCase(Locale.ROOT).endsWith(".gz");
        Join join = new Join(
                root,
                packed ? Packing.GZIP : Packing.PLAIN,
                limits.limits(),
                work.capacity(),
                (name, fault) -> terminal.err().println("Left out " + name + ": " + fault));
        long leftOut = file == null
                ? join.toStream(files.selection(), terminal.bytesOut())
                : join.toFile(files.selection(), file);
        return leftOut > 0 ? ExitStatus.REJECTED_OR_DIFFERENT : ExitStatus.OK;
    }
}
