/**
 * Works out what a change of contract means for a database. {@link Comparison} finds the changes that its tables have
 * yet to undergo, and {@link InPlace} and {@link Rebuild} spell the statements. The caller runs them; this package
 * writes only to the ledger, to record which contracts and tables are in use.
 */
package dev.xshred.database.migrate;
