package dev.xshred.database.ledger;

import dev.xshred.database.ContentHash;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * What the ledger knows of one source row.
 *
 * @param revision a random number, new with each change to the entry, and never {@link #ABSENT}
 */
public record Entry(String pipeline, String sourceKey, long revision, Seen seen, Applied applied) {
    /** The revision of an entry that does not exist. */
    public static final long ABSENT = 0;

    /**
     * The newest version, which decides the status.
     *
     * @param ownName the name of the file or keyless record that it came from
     * @param contentHash see {@link ContentHash}; null where there was no XML
     * @param contract the fingerprint of the contract that it was shredded under
     * @param skipped the elements that the contract filtered out or passed over
     * @param findings how many rows it has in the table of findings
     */
    public record Seen(
            Status status,
            LedgerPosition position,
            @Nullable String ownName,
            @Nullable String contentHash,
            String contract,
            int skipped,
            int findings,
            @Nullable Blocker blocker) {}

    /**
     * The version that the tables hold.
     *
     * @param documentKey null if the entry owns no rows
     * @param position null if no version has reached the tables
     */
    public record Applied(
            String rootTable,
            @Nullable String documentKey,
            @Nullable LedgerPosition position) {}

    /** The document that holds a key which a rejected one needs, and the revision that its entry had then. */
    public record Blocker(String documentKey, long revision) {}

    public static long newRevision() {
        return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    }

    /** Whether loading this content under this contract would change nothing. */
    public boolean holds(@Nullable String contentHash, String contract) {
        return seen.status() == Status.LOADED
                && contentHash != null
                && contentHash.equals(seen.contentHash())
                && contract.equals(seen.contract());
    }

    /** The entry once another document has taken its rows over. No replay brings them back. */
    public Entry withoutRows() {
        return new Entry(
                pipeline, sourceKey, newRevision(), seen, new Applied(applied.rootTable(), null, seen.position()));
    }
}
