package dev.xshred.pipeline.verify;

import dev.xshred.database.ledger.Entry;
import dev.xshred.database.ledger.Status;
import dev.xshred.database.stored.Spool;
import dev.xshred.database.stored.StoredLedger;
import dev.xshred.pipeline.input.Input;
import dev.xshred.pipeline.produce.PolledTopic;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Writes tombstones to the poller's topic for the deletes that a repair has recorded. It works from the ledger, so a
 * delete that an earlier run could not send is sent by the next.
 */
final class TopicDeletes {
    private static final int BATCH = 200;

    /** Reads those of these rows that the source has now. */
    interface Finder {
        void find(List<String> sourceKeys, Consumer<Input> found);
    }

    private TopicDeletes() {}

    static void send(StoredLedger ledger, Finder source, PolledTopic topic) {
        try (Spool keys = new Spool()) {
            ledger.ask(keys, (entries, search) -> {
                keys.clear();
                search.deletedOutsideTopic(keys::add);
                return keys;
            });
            for (Iterator<String> rest = keys.iterator(); rest.hasNext(); ) {
                send(new HashMap<>(ledger.entries(Spool.take(rest, BATCH))), source, topic);
            }
        }
    }

    private static void send(Map<String, Entry> gone, Finder source, PolledTopic topic) {
        gone.values().removeIf(entry -> entry.seen().status() != Status.DELETED);
        source.find(List.copyOf(gone.keySet()), row -> gone.remove(row.key()));
        gone.forEach((key, entry) -> topic.delete(
                key, entry.seen().position().version(), entry.seen().position().readAt()));
        topic.flush();
        // Compaction keeps a key's last record, which must not be the tombstone of a row that is back.
        source.find(List.copyOf(gone.keySet()), topic::restore);
        topic.flush();
    }
}
