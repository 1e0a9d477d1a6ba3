package dev.xshred.cli.load;

import dev.xshred.cli.terminal.CommandException;
import dev.xshred.database.dialect.Mode;
import dev.xshred.database.source.SourceSpec.Versioning;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the sync that follows a load will tell changed rows. The options are the source connector's settings. */
final class MarkOptions {
    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "Record the source's mark for deploy --from-mark: incrementing, timestamp or rowversion.")
    private Mode mode = Mode.FULL;

    @Option(names = "--version-column", paramLabel = "NAME", description = "The column that --mode follows.")
    private @Nullable String column;

    @Option(names = "--version-zone", paramLabel = "ZONE", description = "The zone of a timestamp that has none.")
    private @Nullable ZoneId zone;

    @Option(names = "--no-validate-version", description = "Trust a version column that the database does not fill.")
    private boolean trusted;

    /** Null if no mark is wanted. */
    @Nullable
    Versioning versioning() {
        if (mode == Mode.FULL && (column != null || zone != null || trusted)) {
            throw new CommandException("a version column needs --mode incrementing, timestamp or rowversion.");
        }
        if (mode != Mode.FULL && column == null) {
            throw new CommandException(
                    mode.askForColumn("--version-column (version.column in a pipeline's file)") + ".");
        }
        return mode == Mode.FULL ? null : new Versioning(mode, column, zone, Versioning.DEFAULT_DELAY, !trusted);
    }
}
