package dev.xshred.database.source;

import dev.xshred.database.ContentHash;
import dev.xshred.engine.change.Change;
import dev.xshred.engine.change.SourceVersion;
import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.RowSet;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One row of the source.
 *
 * @param document its XML is null if the column is, or if the row is refused
 * @param refusal why the document cannot be passed on: it is too large, or its key is not unique
 * @param readAt by the database's clock, so that readers on different machines agree
 * @param before where to resume in order to read this row again
 * @param position where to resume once this row and all before it are safe
 */
public record SourceRow(
        Document document,
        @Nullable Finding refusal,
        SourceVersion version,
        Instant readAt,
        Position before,
        Position position) {

    public String key() {
        return Objects.requireNonNull(document.key());
    }

    /** The same for two readings of a row, unless what it says has changed in between. */
    public String fingerprint() {
        return refusal != null
                ? refusal.code()
                : Objects.requireNonNullElse(ContentHash.of(document.xml(), document.source()), "");
    }

    /** The row as the loader takes it. */
    public Change.Upsert shred(Function<Document, RowSet> shredder) {
        RowSet rows = refusal == null ? shredder.apply(document) : new RowSet.Rejected(null, List.of(refusal));
        return new Change.Upsert(key(), version, readAt, rows, document.xml(), document.source());
    }

    SourceRow at(Position later) {
        return new SourceRow(document, refusal, version, readAt, before, later);
    }
}
