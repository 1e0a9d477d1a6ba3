package dev.xshred.cli.options;

import dev.xshred.pipeline.input.FileNames;
import java.util.List;
import picocli.CommandLine.Option;

/** Which files of a folder are documents. */
public final class IncludeOption {
    @Option(
            names = "--include",
            paramLabel = "GLOB",
            description =
                    "In folders, read the files with such names, as in '*.gpx', instead of *.xml. May be repeated.")
    private List<String> globs = List.of();

    public FileNames names() {
        return new FileNames(globs);
    }
}
