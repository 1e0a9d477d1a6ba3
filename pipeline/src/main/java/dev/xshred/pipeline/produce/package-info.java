/**
 * Sends documents to a topic as the source connector would, under keys that make the sink store what a load would.
 * Start at {@link Produce}.
 */
package dev.xshred.pipeline.produce;
