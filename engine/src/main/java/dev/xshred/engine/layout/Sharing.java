package dev.xshred.engine.layout;

import java.util.Map;

/**
 * What documents may do to a table that belongs to none of them.
 *
 * @param defaults by column: the constants and defaults, which a new row gets from a node that gives only its key
 */
public record Sharing(OnMissing onMissing, OnChange onChange, Map<String, Object> defaults) {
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

    public Sharing with(Map<String, Object> others) {
        return new Sharing(onMissing, onChange, others);
    }
}
