/**
 * Reads files or a source table again, compares the documents with a pipeline's tables while both may be written to,
 * and mends what differs. {@link Verification} is the way in.
 */
package dev.xshred.pipeline.verify;
