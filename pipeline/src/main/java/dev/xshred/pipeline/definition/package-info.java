/**
 * What a pipeline is. {@link PipelineFile} reads and checks its JSON file into a {@link Pipeline}. A
 * {@link PipelineTarget} is the part that is needed to work on its tables and ledger.
 */
package dev.xshred.pipeline.definition;
