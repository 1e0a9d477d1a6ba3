package dev.xshred.database.ledger;

import dev.xshred.database.TargetSettings;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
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
     * @param contentHash see {@link dev.xshred.database.ContentHash}; null where there was no XML
     * @param contract the fingerprint of the contract that it was shredded under
     * @param skipped the elements that the contract filtered out or skipped
     * @param findings how many rows it has in the table of findings
     */
    public record Seen(
            Status status,
            LedgerPosition position,
            @Nullable String ownName,
            @Nullable String contentHash,
            String contract,
            int skipped,
            int findings) {
        public Seen at(LedgerPosition other) {
            return new Seen(status, other, ownName, contentHash, contract, skipped, findings);
        }
    }

    /**
     * The version that the tables hold.
     *
     * @param rootTable the id of the root table
     * @param documentKey null if the entry owns no rows
     * @param position null if no version has reached the tables
     * @param revision the entry's, from when it last wrote rows or gave its keys up. Waiting documents watch it
     * @param keptFor if existing rows were kept instead of the document's own, the hash of that document
     */
    public record Applied(
            String rootTable,
            @Nullable String documentKey,
            @Nullable LedgerPosition position,
            long revision,
            @Nullable String keptFor) {}

    /** Whether a document of that pipeline may take this one's keys. */
    public boolean yieldsTo(String other) {
        return seen.status().yieldsKeys() || (TargetSettings.isTrial(pipeline) && !pipeline.equals(other));
    }

    public static long newRevision() {
        return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    }

    /** The document that it owns, if it owns one. */
    public @Nullable DocumentId document() {
        return applied.documentKey() == null ? null : new DocumentId(applied.rootTable(), applied.documentKey());
    }

    /** The ledger entry once another document has taken its rows over. No replay brings them back. */
    public Entry withoutRows(long newRevision) {
        return new Entry(
                pipeline,
                sourceKey,
                newRevision,
                seen,
                new Applied(applied.rootTable(), null, seen.position(), newRevision, null));
    }

    /** An entry for its rows, which stay under a key that the source row no longer has and so yield their keys. */
    public Entry leftBehind(long newRevision) {
        return new Entry(
                pipeline,
                nameLeftBehind(sourceKey, newRevision),
                newRevision,
                new Seen(Status.REPLACED, seen.position(), null, null, seen.contract(), 0, 0),
                new Applied(applied.rootTable(), applied.documentKey(), applied.position(), newRevision, null));
    }

    /** A long name is stored as a prefix and a hash, so it is rebuilt from the other key and compared. */
    boolean wasLeftBehindBy(String otherKey) {
        return seen.status() == Status.REPLACED && sourceKey.equals(nameLeftBehind(otherKey, revision));
    }

    /** How the names start that a source row may have left behind, whether they were shortened or not. */
    static List<String> startsLeftBehindBy(String sourceKey) {
        String start = sourceKey + " (replaced";
        return Stream.of(start, StoredText.startOfShortened(start + " "))
                .distinct()
                .toList();
    }

    private static String nameLeftBehind(String sourceKey, long revision) {
        return StoredText.asKey(sourceKey + " (replaced " + Long.toHexString(revision) + ")");
    }
}
