package dev.xshred.pipeline.verify;

import java.util.Locale;

/** The result of comparing one source key with the target. */
public enum Verdict {
    SAME,
    /** The rows are right, but have no ledger entry, or one from another contract. */
    UNBOOKED,
    /** The ledger has this very document as rejected. */
    REJECTED,
    /** Existing rows have been kept in its place, and are not compared. */
    EXISTING,

    /** The source has no such row, and the target agrees. */
    GONE,
    /** The source has it, and the tables do not. */
    MISSING,
    /** The source no longer has it. */
    EXTRA,
    DIFFERING,
    /** It is loaded, but is past a limit of this run. */
    UNCHECKED,
    /** Source and target both kept changing, and were never seen in the same version. */
    CHANGING;

    public boolean isDifference() {
        return this == MISSING || this == EXTRA || this == DIFFERING;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
