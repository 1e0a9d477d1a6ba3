/**
 * What one document gives: a {@link RowSet}, accepted with rows for every table, or rejected. {@link Keys} has the
 * canonical text form of a key, which the ledger stores.
 */
package dev.xshred.engine.rows;
