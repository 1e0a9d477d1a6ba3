/**
 * Writes documents to files: {@link Split} and {@link Join} for record files, and {@link DocumentFolder} for a file a
 * document. No file that is there is ever replaced.
 */
package dev.xshred.pipeline.output;
