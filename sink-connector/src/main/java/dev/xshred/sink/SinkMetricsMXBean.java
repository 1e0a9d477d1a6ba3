package dev.xshred.sink;

import java.util.Map;

/** One task's metrics, as {@code dev.xshred:type=sink,connector=NAME,task=N}. Counts start with the task. */
public interface SinkMetricsMXBean {
    long getDocumentsLoaded();

    long getDocumentsRejected();

    long getDocumentsDeleted();

    /** Records that were older than what the ledger has, or changed nothing. */
    long getDocumentsSkipped();

    /** The rows that loaded documents gave, whether or not the tables had them already. */
    long getRows();

    /** Rejected documents by the code of their first finding. */
    Map<String, Long> getRejectionsByCode();

    long getBatches();

    long getBatchMillisTotal();

    long getBatchMillisLast();

    long getBatchMillisMax();

    long getRetries();

    /** The time since the source read the newest document that is committed, or -1 before the first. */
    long getNewestDocumentAgeMillis();

    long getQueuedBytes();

    /** How long the oldest record in the queue has been waiting for its commit. */
    long getOldestQueuedMillis();
}
