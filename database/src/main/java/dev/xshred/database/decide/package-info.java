/**
 * Every rule about order, ownership, erasure and skipping, as pure functions. {@link Batch#coalesce} leaves one
 * timeline for each source key, {@link Decision#decide} turns those into a {@link WritePlan}, and {@link WaitGraph}
 * picks the waiting documents to run again. Nothing here reads a database or a clock.
 */
package dev.xshred.database.decide;
