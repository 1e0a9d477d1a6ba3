/**
 * Sends documents to a topic as the source connector would, under keys that make the sink store what a load would.
 * {@link Produce} is the way in.
 */
package dev.xshred.pipeline.produce;
