package dev.xshred.pipeline.input;

import dev.xshred.authoring.Sample;
import dev.xshred.database.fit.Incoming;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One document that a command has read, or failed to read.
 *
 * @param name tells it from the others of its run. This is its key, except where two files could have one key
 * @param refusal why it could not be read. Its XML is then null, or as much as there was
 * @param readAt when reading it began
 */
public record Input(
        String name,
        Document document,
        @Nullable Finding refusal,
        InputKind kind,
        @Nullable SourceVersion version,
        Instant readAt)
        implements Sample {

    /** What {@code $key} reads. */
    public String key() {
        return Objects.requireNonNull(document.key());
    }

    /**
     * The document as the loader takes it.
     *
     * @param run the same for all documents of one run, and for no other run
     */
    public Incoming.Direct incoming(RowSet rows, String run) {
        var change = new Change.Upsert(key(), version, readAt, rows, document.xml(), document.source());
        return kind == InputKind.FILE ? new Incoming.FromFile(change, name, run) : new Incoming.FromSource(change);
    }
}
