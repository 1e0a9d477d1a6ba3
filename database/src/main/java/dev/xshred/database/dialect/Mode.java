package dev.xshred.database.dialect;

import java.util.Locale;

/** How the poller tells which rows to read. */
public enum Mode {
    /** Every row, in key order. */
    FULL,
    /** Rows whose counter is above the last one read. */
    INCREMENTING,
    /** Rows whose time is after the last one read, with ties broken by key. */
    TIMESTAMP,
    /** Rows whose SQL Server {@code rowversion} is above the last one read. */
    ROWVERSION;

    public static final String SETTING = "mode";

    /** For a source that names no version column. */
    public String askForColumn(String setting) {
        return "mode " + this + " needs " + setting + ": name the column that changes with every update"
                + (this == INCREMENTING ? ", or the key column itself if rows are only ever inserted" : "");
    }

    /** As settings spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
