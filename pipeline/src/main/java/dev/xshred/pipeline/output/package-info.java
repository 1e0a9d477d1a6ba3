/**
 * Writes documents to files: {@link Split} and {@link Join} for record files, and {@link DocumentFolder} for one file
 * per document. No existing file is ever replaced. {@link Poster} sends documents over HTTP instead.
 */
package dev.xshred.pipeline.output;
