/**
 * Lists, saves, purges and retries a pipeline's rejected documents. All of it works from the ledger, without the
 * source.
 */
package dev.xshred.pipeline.rejects;
