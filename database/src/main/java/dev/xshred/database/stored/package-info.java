/**
 * Reads back what a pipeline has stored, its ledger and its documents' rows, for those who report, compare or export.
 * It is safe beside a running sink.
 */
package dev.xshred.database.stored;
