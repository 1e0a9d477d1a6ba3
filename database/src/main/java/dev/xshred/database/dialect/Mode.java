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

    /** As settings spell it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
