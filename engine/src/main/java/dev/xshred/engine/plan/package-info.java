/**
 * Fills a contract's tables from one parsed document, parents first, and collects all errors instead of stopping at the
 * first. A {@link Plan} is made once for a contract, and run for each document.
 */
package dev.xshred.engine.plan;
