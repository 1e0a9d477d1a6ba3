package dev.xshred.database.decide;

import dev.xshred.database.SetupException;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What is erased of one source row.
 *
 * @param sourceKey as the ledger has it; null for rows that are older than the ledger
 * @param documents whose rows go: more than one if the source row's document had changed its key
 * @param entries its own, and those of the rows that it left behind
 * @param upTo versions that the source had by this time are skipped from now on
 * @param sharedRows these stay
 * @param unfound those of the documents that the tables have no row of, perhaps since someone has changed their key
 */
public record Erasure(
        @Nullable String sourceKey,
        List<DocumentId> documents,
        List<Entry> entries,
        Instant upTo,
        List<SharedRow> sharedRows,
        List<DocumentId> unfound) {
    /** A row that the documents referred to. */
    public record SharedRow(String table, String key) {}

    public Erasure(@Nullable String sourceKey, List<DocumentId> documents, List<Entry> entries, Instant upTo) {
        this(sourceKey, documents, entries, upTo, List.of(), List.of());
    }

    public Erasure finding(List<SharedRow> shared, List<DocumentId> withoutRows) {
        return new Erasure(sourceKey, documents, entries, upTo, shared, withoutRows);
    }

    public List<String> documentKeys() {
        return documents.stream().map(DocumentId::key).toList();
    }

    /** What a key is the key of. */
    public enum By {
        SOURCE_KEY,
        /** This also finds rows that are older than the ledger. */
        DOCUMENT_KEY
    }

    /**
     * A key that the ledger lacks is erased too, since its first version may be on its way.
     *
     * @throws SetupException if an entry's rows are in other tables than the policy's
     */
    public static Erasure ofSourceRow(String sourceKey, List<Entry> entries, Policy policy, Instant now) {
        List<DocumentId> documents = new ArrayList<>();
        Instant upTo = now;
        for (Entry entry : entries) {
            DocumentId owned = entry.document();
            if (owned != null && policy.ownedBy(entry) == null) {
                throw new SetupException("the rows of " + entry.sourceKey() + " are below "
                        + entry.applied().rootTable() + ", not "
                        + policy.tableIds().get(0)
                        + "; name the contract and schema that they were loaded with");
            }
            Optional.ofNullable(owned).ifPresent(documents::add);
            // The source's clock may be ahead of this one.
            upTo = Collections.max(List.of(upTo, entry.seen().position().readAt()));
        }
        return new Erasure(sourceKey, documents, entries, upTo);
    }

    /** Whether the tables or the ledger had anything of it. */
    public boolean foundAny() {
        return !documents.isEmpty() || !entries.isEmpty();
    }

    public WritePlan plan() {
        return new WritePlan(
                new WritePlan.RowChanges(
                        documents.stream()
                                .map(document -> new WritePlan.DocumentChange(0, null, false, false, document))
                                .toList(),
                        Set.of(),
                        false),
                List.of(),
                entries,
                sourceKey == null && entries.isEmpty() ? documents : List.of(),
                sourceKey == null ? Map.of() : Map.of(sourceKey, upTo),
                List.of());
    }
}
