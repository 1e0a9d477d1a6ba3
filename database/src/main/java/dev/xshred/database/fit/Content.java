package dev.xshred.database.fit;

import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.Row;
import java.util.List;

/** What a change asks of the tables. */
public sealed interface Content {
    /**
     * A document that fits the real columns.
     *
     * @param tables in the order of the layout
     * @param keys the root's first
     * @param findings what lenient columns changed
     * @param skipped how many elements the contract left out
     */
    record Rows(List<List<Row>> tables, List<FreeKey> keys, List<Finding> findings, int skipped) implements Content {
        public String documentKey() {
            return keys.get(0).spelling();
        }

        public int count() {
            return tables.stream().mapToInt(List::size).sum();
        }
    }

    /** @param findings never empty */
    record Rejected(List<Finding> findings) implements Content {}

    record Deleted() implements Content {}

    /** The source left the XML out, since it had not changed. */
    record Unchanged() implements Content {}
}
