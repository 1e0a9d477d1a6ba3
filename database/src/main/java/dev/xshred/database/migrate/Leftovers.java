package dev.xshred.database.migrate;

/** What becomes of the tables and columns that a new contract no longer fills. */
public enum Leftovers {
    UNDECIDED,
    DROP,
    KEEP
}
