package dev.xshred.database.decide;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What every change of a pipeline is judged by.
 *
 * @param rootTable the id of its root table
 * @param contract the fingerprint of its contract
 * @param readsSource whether the contract reads other columns of the source row
 */
public record Policy(
        TargetSettings settings, TargetTables tables, String rootTable, String contract, boolean readsSource) {
    public String pipeline() {
        return settings.pipeline();
    }

    /** Whether the entry's newest version is this content, shredded under this contract for these tables. */
    public boolean hasSeen(@Nullable Entry entry, @Nullable String contentHash) {
        return entry != null
                && Objects.equals(contentHash, entry.seen().contentHash())
                && contract.equals(entry.seen().contract())
                && rootTable.equals(entry.applied().rootTable());
    }

    /** Whether loading this content would change nothing, so that it can be skipped. */
    public boolean holds(@Nullable Entry entry, @Nullable String contentHash) {
        return entry != null
                && contentHash != null
                && hasSeen(entry, contentHash)
                && entry.seen().status() == Status.LOADED
                && entry.applied().documentKey() != null
                && (entry.applied().keptFor() == null || keeps(entry, contentHash));
    }

    /** Whether rows that were there first stand in for this content. Only another version updates them. */
    public boolean keeps(@Nullable Entry entry, @Nullable String contentHash) {
        return entry != null
                && contentHash != null
                && entry.documentIn(rootTable) != null
                && contentHash.equals(entry.applied().keptFor())
                && settings.existingRows() != TargetSettings.ExistingRows.REPLACE;
    }

    boolean appliesDeletes() {
        return settings.deletes() == TargetSettings.Deletes.APPLY;
    }
}
