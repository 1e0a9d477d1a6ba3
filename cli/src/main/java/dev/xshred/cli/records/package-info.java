/**
 * The commands for files that hold many records: {@code split}, {@code join} and {@code merge}. Their work is in
 * {@code dev.xshred.pipeline.output} and {@code dev.xshred.pipeline.merge}.
 */
package dev.xshred.cli.records;
