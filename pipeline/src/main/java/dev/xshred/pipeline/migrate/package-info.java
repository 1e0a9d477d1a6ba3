/**
 * Takes a pipeline to another contract. {@link Migration} shows the steps in their order. The ledger says which documents
 * there are, and {@link dev.xshred.pipeline.originals.Originals} finds their XML again.
 */
package dev.xshred.pipeline.migrate;
