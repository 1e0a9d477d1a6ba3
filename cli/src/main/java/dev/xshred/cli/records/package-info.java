/**
 * The commands for files that hold many records: {@code split} and {@code join}. Their work is in
 * {@code dev.xshred.pipeline.output}.
 */
package dev.xshred.cli.records;
