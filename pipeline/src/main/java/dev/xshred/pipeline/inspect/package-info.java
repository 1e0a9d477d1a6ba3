/** Reads what the ledger and the tables say of drift, and of one document. */
package dev.xshred.pipeline.inspect;
