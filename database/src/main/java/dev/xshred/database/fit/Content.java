package dev.xshred.database.fit;

import dev.xshred.database.dialect.TargetTables;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.rows.Row;
import java.util.List;
import java.util.stream.Stream;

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

        /** The place of its root table in the layout. */
        public int root() {
            return keys.get(0).table();
        }

        /** The same document, with these findings besides. */
        public Rows noting(List<Finding> more) {
            return new Rows(
                    tables,
                    keys,
                    Stream.concat(findings.stream(), more.stream()).toList(),
                    skipped);
        }

        /** The same document, with other rows. */
        public Rows with(List<List<Row>> others, TargetTables target) {
            return new Rows(others, FreeKey.allOf(target, others), findings, skipped);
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
