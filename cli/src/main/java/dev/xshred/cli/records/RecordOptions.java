package dev.xshred.cli.records;

import dev.xshred.cli.options.DecodingOptions;
import dev.xshred.cli.options.FileOptions;
import dev.xshred.cli.options.LimitOptions;
import dev.xshred.cli.options.SourceOptions;
import dev.xshred.cli.options.WorkOptions;
import dev.xshred.cli.terminal.CommandException;
import dev.xshred.cli.terminal.Lines;
import dev.xshred.cli.terminal.Terminal;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.xslt.Stylesheet;
import dev.xshred.pipeline.input.Capacity;
import dev.xshred.pipeline.input.Inputs;
import dev.xshred.pipeline.output.Embedder;
import dev.xshred.pipeline.split.Splitting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code split} and {@code join} read, and what they do to each record. */
final class RecordOptions {
    private final Terminal terminal;

    @Mixin
    private FileOptions files;

    @Mixin
    private DecodingOptions decoding = new DecodingOptions();

    @Option(
            names = "--xslt",
            paramLabel = "FILE",
            description = "Transform each record. One that fails is left out and named.")
    private @Nullable Path xslt;

    @Mixin
    private SourceOptions source;

    @Mixin
    private WorkOptions work = new WorkOptions();

    @Mixin
    private LimitOptions limits = new LimitOptions();

    RecordOptions(Terminal terminal) {
        this.terminal = terminal;
        this.files = new FileOptions(terminal);
        this.source = new SourceOptions(terminal);
    }

    FileOptions files() {
        return files;
    }

    Capacity capacity() {
        return work.capacity();
    }

    Inputs open() {
        return source.open(files, decoding.decoding(), limits.limits());
    }

    /** Whether records must be rewritten, and cannot be copied byte for byte. */
    boolean changesRecords() {
        Splitting splitting = files.splitting();
        return xslt != null
                || decoding.decoding().entities() != null
                || (splitting != null && !splitting.carries().isEmpty());
    }

    Embedder embedder() throws IOException {
        try {
            return new Embedder(
                    limits.limits(),
                    decoding.decoding(),
                    xslt == null ? null : new Stylesheet(Stylesheet.decode(Files.readAllBytes(xslt))));
        } catch (IllegalArgumentException e) {
            throw new CommandException(xslt + ": " + e.getMessage(), e);
        }
    }

    void leaveOut(String name, Finding reason) {
        Lines.print(terminal.err(), "Left out " + name + ": " + reason);
    }
}
