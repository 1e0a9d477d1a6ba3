package dev.xshred.sink;

/** What the ledger says of a whole pipeline, as {@code dev.xshred:type=ledger,connector=NAME}. Each is -1 while it is unknown. */
public interface LedgerMetricsMXBean {
    long getOutstandingRejections();

    long getLoadedWithFindings();

    long getPossibleGaps();

    /** Unread paths that the contract does not ignore. */
    long getUnreadPaths();

    /** Unread paths that were first seen in the last day. */
    long getNewUnreadPaths();

    long getStoppedColumns();
}
