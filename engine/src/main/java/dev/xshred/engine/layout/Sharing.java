package dev.xshred.engine.layout;

/** What documents may do to a table that belongs to none of them. */
public record Sharing(OnMissing onMissing, OnChange onChange) {
    /** When the table has no row with a document's key. */
    public enum OnMissing {
        INSERT,
        REJECT
    }

    /** When the table's row has other values than a document's. */
    public enum OnChange {
        REJECT,
        KEEP,
        UPDATE
    }

    public boolean inserts() {
        return onMissing == OnMissing.INSERT;
    }

    public boolean updates() {
        return onChange == OnChange.UPDATE;
    }
}
