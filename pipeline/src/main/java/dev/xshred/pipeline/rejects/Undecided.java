package dev.xshred.pipeline.rejects;

import dev.xshred.database.decide.Outcome;
import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.load.Loader;
import dev.xshred.database.stored.StoredLedger;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Delays the report on documents that were rejected as {@code key_taken}, since a later write may free their keys.
 *
 * @param <T> what the command would report of a document that stays rejected
 */
public final class Undecided<T> {
    /** Past this many, a document is reported at once, as rejected. */
    private static final int MOST = 100_000;

    private final Map<String, T> waiting = new LinkedHashMap<>();

    /** @return false if the outcome is final, and the caller must report it now */
    public boolean holdBack(Outcome outcome, T report) {
        return outcome.isWaiting() && waiting.size() < MOST && waiting.putIfAbsent(outcome.sourceKey(), report) == null;
    }

    /** Runs all that can be run, and passes each document on, as loaded or as still rejected. */
    public void settle(Loader loader, StoredLedger ledger, Consumer<T> loaded, Consumer<T> rejected) {
        // Even if none is held back here: the command's writes may have unblocked documents that it did not touch.
        loader.rerunAllWaiting();
        Map<String, Entry> entries = ledger.entries(waiting.keySet());
        waiting.forEach((key, report) -> {
            Entry entry = entries.get(key);
            (entry != null && entry.seen().status() == Status.LOADED ? loaded : rejected).accept(report);
        });
        waiting.clear();
    }
}
