package dev.xshred.cli.options;

import picocli.CommandLine.Option;

/** For the commands that write documents without Kafka. */
public final class LogOption {
    @Option(names = "--no-processing-log", description = "Add no rows to the Python extractor's processing_log table.")
    private boolean off;

    public boolean fillsLog() {
        return !off;
    }
}
