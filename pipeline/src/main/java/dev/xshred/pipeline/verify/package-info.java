/**
 * Reads files or a source table again, shreds the documents, and has them compared with a pipeline's tables.
 * {@link Verification} is the way in.
 */
package dev.xshred.pipeline.verify;
