package dev.xshred.engine.change;

import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A source's own word on which of two versions of a row is newer: a log position, or a version column.
 *
 * @param scheme what counts the versions, such as {@code postgresql-lsn}. Versions of two schemes cannot be compared
 * @param position ASCII of a fixed width within its scheme, so that the newer version sorts later
 */
public record SourceVersion(String scheme, String position) {
    /** Starts the scheme of a version column that is polled. */
    public static final String COLUMN = "column:";

    private static final Pattern COMMIT_TIME = Pattern.compile("@(\\d{15})$");

    /** The same version, with the source's time of its commit after the position. */
    public SourceVersion committedAt(Instant time) {
        return new SourceVersion(scheme, position + String.format(Locale.ROOT, "@%015d", time.toEpochMilli()));
    }

    public Optional<Instant> commitTime() {
        Matcher time = COMMIT_TIME.matcher(position);
        return time.find() ? Optional.of(Instant.ofEpochMilli(Long.parseLong(time.group(1)))) : Optional.empty();
    }
}
