package dev.xshred.database.ledger;

/**
 * Tells a document's rows from all others in the ledger.
 *
 * @param rootTable the {@linkplain TableIds id} of its root table
 * @param key as that table spells it
 */
public record DocumentId(String rootTable, String key) {
    /** The document of the same root table that has this key. */
    public DocumentId sibling(String otherKey) {
        return new DocumentId(rootTable, otherKey);
    }
}
