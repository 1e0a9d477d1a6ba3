/** Writes changes to a target's tables and its ledger, a batch in one transaction. */
package dev.xshred.database.load;
