/**
 * Rebuilds XML documents from a pipeline's tables with the reverse mapper, and counts what they do not give back.
 * {@link Export} is the way in.
 */
package dev.xshred.pipeline.export;
