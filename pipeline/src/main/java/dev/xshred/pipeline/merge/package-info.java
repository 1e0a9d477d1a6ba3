/** Nests several inputs into one document for each key, by sorting them on disk. Start at {@link dev.xshred.pipeline.merge.Merge}. */
package dev.xshred.pipeline.merge;
