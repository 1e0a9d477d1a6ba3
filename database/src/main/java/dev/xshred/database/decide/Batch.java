package dev.xshred.database.decide;

import dev.xshred.database.fit.Content;
import dev.xshred.database.fit.Fitted;
import dev.xshred.database.ledger.Entry;
import dev.xshred.engine.finding.Finding;
import dev.xshred.engine.finding.FindingCode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Changes, coalesced to one timeline for each source key, so that any batch is written in one round. */
public final class Batch {
    final List<Timeline> timelines;

    /** By arrival: what becomes of each change, unless it turns out to set a status or to reach the tables. */
    final List<Outcome> outcomes;

    /**
     * Ledger entries of files that were rejected under their names, and that are obsolete now that those files have a
     * key.
     */
    final List<Entry> settled;

    Batch(List<Timeline> timelines, List<Outcome> outcomes, List<Entry> settled) {
        this.timelines = timelines;
        this.outcomes = outcomes;
        this.settled = settled;
    }

    /** Applies every rule about order, erasure and skipping. */
    public static Batch coalesce(List<Fitted> changes, LedgerState ledger, Policy policy) {
        return Coalescing.of(changes, ledger, policy);
    }

    /** The documents that may be written, whose keys must be looked up. They come by their place in the batch. */
    public Map<Integer, Content.Rows> documents() {
        Map<Integer, Content.Rows> documents = new LinkedHashMap<>();
        for (Timeline timeline : timelines) {
            for (Version version : timeline.reaching()) {
                if (!version.isHeld() && version.content() instanceof Content.Rows rows) {
                    documents.put(version.arrival(), rows);
                }
            }
        }
        return documents;
    }

    /** Why a file is rejected whose key another file of its run has. */
    public static Finding duplicate(String firstFile, String key) {
        return Finding.of(
                FindingCode.DUPLICATE_KEY, "the file " + firstFile + " has the same key, " + key + ", and came first");
    }
}
