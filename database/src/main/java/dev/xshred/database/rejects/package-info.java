/** Lists the rejected documents of a pipeline, and runs them again from the XML that the ledger has kept. */
package dev.xshred.database.rejects;
