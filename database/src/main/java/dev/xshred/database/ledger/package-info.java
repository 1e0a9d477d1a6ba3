/** The ledger's tables, which account for every document that was read, and the offsets that commit with the rows. */
package dev.xshred.database.ledger;
