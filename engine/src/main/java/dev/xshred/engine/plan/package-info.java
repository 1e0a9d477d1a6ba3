/**
 * Fills a contract's tables from one parsed document, parents first, and collects the faults instead of stopping at
 * one. A {@link Plan} is made once for a contract, and run for each document.
 */
package dev.xshred.engine.plan;
