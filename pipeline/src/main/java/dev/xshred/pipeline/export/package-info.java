/**
 * Rebuilds XML documents from a pipeline's tables with the reverse mapper, and counts the values that do not survive
 * the round trip. Start at {@link Export}.
 */
package dev.xshred.pipeline.export;
