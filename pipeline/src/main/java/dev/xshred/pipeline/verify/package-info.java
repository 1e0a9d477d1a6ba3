/**
 * Reads files or a source table again, compares the documents with a pipeline's tables while both may be written to,
 * and repairs what differs. Start at {@link Verification}.
 */
package dev.xshred.pipeline.verify;
