package dev.xshred.database.decide;

import dev.xshred.database.TargetSettings;
import dev.xshred.database.dialect.TargetTable;
import dev.xshred.database.dialect.TargetTables;
import dev.xshred.database.fit.Content;
import dev.xshred.database.ledger.DocumentId;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What every change of a pipeline is judged by.
 *
 * @param tableIds what the ledger calls each of the tables
 * @param contract the fingerprint of its contract
 * @param readsSource whether the contract reads other columns of the source row
 */
public record Policy(
        TargetSettings settings, TargetTables tables, List<String> tableIds, String contract, boolean readsSource) {
    public String pipeline() {
        return settings.pipeline();
    }

    public String idOf(TargetTable table) {
        return tableIds.get(table.index());
    }

    /** @param table the place of its root table, or of one below that */
    public DocumentId document(int table, String key) {
        return new DocumentId(idOf(tables.all().get(table).root()), key);
    }

    public DocumentId document(Content.Rows rows) {
        return document(rows.root(), rows.documentKey());
    }

    /** The document that an entry owns in the pipeline's tables, if it owns one. */
    public @Nullable DocumentId ownedBy(@Nullable Entry entry) {
        DocumentId owned = entry == null ? null : entry.document();
        return owned != null && root(owned.rootTable()).isPresent() ? owned : null;
    }

    public TargetTable rootOf(DocumentId document) {
        return root(document.rootTable()).orElseThrow();
    }

    /** The root table for an entry that keeps what it has. */
    String rootTableOf(@Nullable Entry entry) {
        return entry != null && root(entry.applied().rootTable()).isPresent()
                ? entry.applied().rootTable()
                : tableIds.get(0);
    }

    private Optional<TargetTable> root(String id) {
        int place = tableIds.indexOf(id);
        return place < 0
                ? Optional.empty()
                : Optional.of(tables.all().get(place))
                        .filter(table -> table.layout().isRoot());
    }

    /** Whether the entry's newest version is this content, shredded under this contract for these tables. */
    public boolean hasSeen(@Nullable Entry entry, @Nullable String contentHash) {
        return entry != null
                && Objects.equals(contentHash, entry.seen().contentHash())
                && contract.equals(entry.seen().contract())
                && root(entry.applied().rootTable()).isPresent();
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

    /** Whether existing rows were kept in place of this content. Only a different version updates them. */
    public boolean keeps(@Nullable Entry entry, @Nullable String contentHash) {
        return entry != null
                && contentHash != null
                && ownedBy(entry) != null
                && contentHash.equals(entry.applied().keptFor())
                && settings.existingRows() != TargetSettings.ExistingRows.REPLACE;
    }

    boolean appliesDeletes() {
        return settings.deletes() == TargetSettings.Deletes.APPLY;
    }
}
