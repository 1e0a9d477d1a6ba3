/**
 * Loads files or a source table into the target without Kafka, through the same loader as the sink. {@link Load} runs a
 * {@link LoadPlan} and gives a {@link Summary}. Run again, it skips what the ledger has.
 */
package dev.xshred.pipeline.load;
