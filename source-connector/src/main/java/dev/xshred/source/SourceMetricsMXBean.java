package dev.xshred.source;

/** One task's metrics, as {@code dev.xshred:type=source,connector=NAME,task=N}. Counts start with the task. */
public interface SourceMetricsMXBean {
    long getRowsRead();

    /** For a text column, this counts characters. */
    long getBytesRead();

    long getRetries();

    /** The time since the source last answered, with rows or without. -1 before the first time. */
    long getLastReadAgeMillis();

    /** For how long every try has failed; 0 if the latest did not. */
    long getUnreachableMillis();

    /** For how long an open transaction has held newer rows up; 0 if none does. */
    long getWaitingMillis();

    /** Describes that transaction. Empty if there is none. */
    String getWaitingFor();
}
