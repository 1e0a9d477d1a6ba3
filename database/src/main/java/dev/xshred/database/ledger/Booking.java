package dev.xshred.database.ledger;

import dev.xshred.engine.document.Document;
import dev.xshred.engine.finding.Finding;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry to write.
 *
 * @param before what it replaces
 * @param findings null to leave the entry's findings and its kept document as they are
 * @param kept the document, if it is rejected
 */
public record Booking(
        Entry entry,
        @Nullable Entry before,
        @Nullable List<Finding> findings,
        @Nullable Document kept) {}
