package dev.xshred.database.ledger;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A ledger entry to write.
 *
 * @param before what it replaces
 * @param details null to leave those of the entry as they are
 */
public record Booking(
        Entry entry, @Nullable Entry before, @Nullable Details details) {
    /**
     * What belongs to an entry's newest version.
     *
     * @param kept the document, if it is rejected
     * @param waiting what it waits for, if another document has one of its keys
     */
    public record Details(
            List<Finding> findings,
            @Nullable Document kept,
            @Nullable Waiting waiting) {
        public static final Details NONE = new Details(List.of(), null, null);
    }
}
