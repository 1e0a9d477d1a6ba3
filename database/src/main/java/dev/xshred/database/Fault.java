package dev.xshred.database;

/** What a database error means for the work that met it. */
public enum Fault {
    /** Known to be about the data: the document is rejected and the rest go on. */
    BAD_DOCUMENT,
    /** A transient error, such as a lost connection or a deadlock: the work is retried. */
    PASSING,
    /** Anything else, unknown errors included: the work stops and nothing is rejected. */
    SETUP
}
