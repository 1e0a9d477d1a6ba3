/**
 * Erases documents from a pipeline's tables and ledger. It goes through the loader, and creates nothing in the target.
 */
package dev.xshred.pipeline.forget;
