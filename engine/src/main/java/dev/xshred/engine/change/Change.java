package dev.xshred.engine.change;

import dev.xshred.engine.document.Xml;
import dev.xshred.engine.rows.RowSet;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What happened to one source row: the transform's output and the loader's input. */
public sealed interface Change {
    /** The source's key as {@link dev.xshred.engine.rows.Keys} formats it. Null for a record that has none. */
    @Nullable
    String sourceKey();

    @Nullable
    SourceVersion version();

    /** When the source read the row. It orders two changes whose versions cannot be compared. */
    Instant readAt();

    /**
     * A new version of a document, shredded or rejected.
     *
     * @param xml kept for the ledger, since the database may yet refuse the rows. Null if the source gave none
     * @param source the other columns of the source row, kept so that a rejected document can be run again
     */
    record Upsert(
            @Nullable String sourceKey,
            @Nullable SourceVersion version,
            Instant readAt,
            RowSet rows,
            @Nullable Xml xml,
            Map<String, @Nullable String> source)
            implements Change {

        /** Leaves out the content, which may be personal data. */
        @Override
        public String toString() {
            return "Upsert " + sourceKey;
        }
    }

    /** The row is gone from the source. */
    record Delete(String sourceKey, @Nullable SourceVersion version, Instant readAt) implements Change {}

    /** The row changed but its XML did not, and the source left the XML out. */
    record Unchanged(String sourceKey, @Nullable SourceVersion version, Instant readAt) implements Change {}
}
