package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.ledger.LedgerPosition;

/**
 * A change at its place in the order of its source row.
 *
 * @param arrival its place in the batch
 * @param content that of the change, unless the ledger has given a reason to reject it
 * @param isNew whether it is later than all that had been seen, as opposed to a replay or a latecomer
 * @param isHeld whether the tables hold it already, so that its rows are to be left alone
 */
record Version(int arrival, Fitted change, LedgerPosition position, Content content, boolean isNew, boolean isHeld) {}
