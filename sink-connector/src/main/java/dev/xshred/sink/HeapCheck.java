package dev.xshred.sink;

import dev.xshred.engine.contract.ContractSet;
import dev.xshred.engine.document.Limits;
import dev.xshred.transform.ShredSettings;
import java.util.Optional;

/** Whether a worker's heap can take the worst document that a pipeline's limits let through. */
final class HeapCheck {
    private static final long MEGABYTE = 1024 * 1024;

    /** What a worker takes before it has read a record. */
    private static final long CONNECT = 64 * MEGABYTE;

    /** A document is in memory as it was fetched, as a record, and as text, which may take two bytes for each. */
    private static final int COPIES = 4;

    private HeapCheck() {}

    static long leastHeap(ContractSet contract, Limits limits) {
        return CONNECT + (long) COPIES * limits.documentBytes() + contract.heapBytes(limits, limits.documentBytes());
    }

    /** An error message if the heap is too small. */
    static Optional<String> refusal(ContractSet contract, Limits limits, long heap) {
        long least = leastHeap(contract, limits);
        return least <= heap
                ? Optional.empty()
                : Optional.of("documents of up to " + limits.documentBytes() + " bytes and " + limits.rows()
                        + " rows need a heap of "
                        + (least + MEGABYTE - 1) / MEGABYTE + " MB, and this worker has " + heap / MEGABYTE
                        + " MB; raise its -Xmx, or lower "
                        + ShredSettings.MAX_DOCUMENT_BYTES + " or " + ShredSettings.MAX_ROWS);
    }
}
