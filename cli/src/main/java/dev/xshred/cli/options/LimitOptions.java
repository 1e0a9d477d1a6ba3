package dev.xshred.cli.options;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.engine.document.Limits;
import picocli.CommandLine.Option;

/** The options of every command that reads documents. */
public final class LimitOptions {
    @Option(
            names = "--max-document-bytes",
            paramLabel = "N",
            order = 900,
            description = "The size of one document. Default: ${DEFAULT-VALUE}.")
    private int documentBytes = Limits.DEFAULT.documentBytes();

    @Option(
            names = "--max-depth",
            paramLabel = "N",
            order = 901,
            description = "Levels of nesting. Default: ${DEFAULT-VALUE}.")
    private int depth = Limits.DEFAULT.depth();

    @Option(
            names = "--max-rows",
            paramLabel = "N",
            order = 902,
            description = "Rows from one document. Default: ${DEFAULT-VALUE}.")
    private int rows = Limits.DEFAULT.rows();

    @Option(
            names = "--max-entity-expansions",
            paramLabel = "N",
            order = 903,
            description = "Entity expansions in one document. Default: ${DEFAULT-VALUE}.")
    private int entityExpansions = Limits.DEFAULT.entityExpansions();

    public Limits limits() {
        if (documentBytes < 1 || depth < 1 || rows < 1 || entityExpansions < 1) {
            throw new CommandException("every --max option must be 1 or more.");
        }
        return new Limits(documentBytes, depth, rows, entityExpansions);
    }
}
