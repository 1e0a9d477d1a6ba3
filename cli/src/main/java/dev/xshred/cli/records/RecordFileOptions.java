package dev.xshred.cli.records;

import dev.xshred.cli.options.PostOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.pipeline.input.FileNames;
import dev.xshred.pipeline.output.Output;
import dev.xshred.pipeline.output.Packing;
import dev.xshred.pipeline.output.Poster;
import dev.xshred.pipeline.output.RecordFile;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where a record file goes. */
final class RecordFileOptions {
    private final Terminal terminal;

    @Option(names = "--out", paramLabel = "FILE", description = "A new file. Default: standard output.")
    private @Nullable Path file;

    @Option(names = "--gzip", description = "Compress the output. An --out that ends in .gz implies this.")
    private boolean gzip;

    @Mixin
    private PostOptions post;

    RecordFileOptions(Terminal terminal) {
        this.terminal = terminal;
        this.post = new PostOptions(terminal);
    }

    /** @param posting makes the output that sends to a server */
    Output.Opener destination(BiFunction<Poster, Packing, Output.Opener> posting) {
        String name = String.valueOf(file).toLowerCase(Locale.ROOT);
        if (!name.endsWith(".gz") && !FileNames.withoutCompression(name).equals(name)) {
            throw new CommandException(
                    "--out writes plain XML or gzip. For another compression, pipe standard output through its program.");
        }
        Packing packing = gzip || name.endsWith(".gz") ? Packing.GZIP : Packing.PLAIN;
        return post.poster(file)
                .map(poster -> posting.apply(poster, packing))
                .orElseGet(() -> file == null
                        ? RecordFile.toStream(terminal.bytesOut(), packing)
                        : RecordFile.toFile(file, packing));
    }
}
