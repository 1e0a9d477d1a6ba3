package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.FreeKey;
import dev.xshred.database.ledger.SharedStamps;
import dev.xshred.engine.rows.Row;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a batch writes to the shared tables.
 *
 * @param revised by their place in the batch, the documents that turn out to be rejected or to need a finding. Unless
 *     there are none, the batch must be decided again
 * @param inserted by table, each in the order of the keys, so that writers who wait for each other cannot deadlock
 * @param updated by table
 * @param renewed the rows that a new version has given their values
 */
public record SharedWrites(
        Map<Integer, Content> revised,
        List<List<Row>> inserted,
        List<List<Row>> updated,
        Set<FreeKey> renewed,
        Map<FreeKey, SharedStamps.Stamp> stamps) {}
