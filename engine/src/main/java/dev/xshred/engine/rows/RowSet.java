package dev.xshred.engine.rows;

import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.UnreadPath;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one document gives: rows for every table, or a rejection. */
public sealed interface RowSet {
    /**
     * The document's key as {@link Keys} formats it. Null if the document was rejected before its key was read. Two
     * root tables may have one key, so for all but the first it starts with the table's name and a colon.
     */
    @Nullable
    String key();

    List<Finding> findings();

    /** Empty if no contract has taken the document. */
    List<UnreadPath> unread();

    /** An upper estimate of the heap that it holds. It takes one pass over the values. */
    default long heapBytes() {
        return RowFootprint.of(this);
    }

    /**
     * @param tables the rows of each table, in the order of the layout's tables
     * @param skipped how many elements each choice or table filtered out or skipped; those with none are left out
     */
    record Accepted(
            String key,
            List<List<Row>> tables,
            List<Finding> findings,
            Map<String, Integer> skipped,
            List<UnreadPath> unread)
            implements RowSet {
        public Accepted(String key, List<List<Row>> tables, List<Finding> findings, Map<String, Integer> skipped) {
            this(key, tables, findings, skipped, List.of());
        }
    }

    /** @param findings never empty */
    record Rejected(@Nullable String key, List<Finding> findings, List<UnreadPath> unread) implements RowSet {
        public Rejected(@Nullable String key, List<Finding> findings) {
            this(key, findings, List.of());
        }
    }
}
