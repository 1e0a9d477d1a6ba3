package dev.xshred.database.decide;

import dev.xshred.database.ledger.Entry;
import java.time.Instant;
import java.util.Map;

/**
 * What the ledger has of a batch's source keys, which are locked.
 *
 * @param entries by source key
 * @param forgotten for each source key that was erased, the time up to which its versions are
 */
public record LedgerState(Map<String, Entry> entries, Map<String, Instant> forgotten) {}
