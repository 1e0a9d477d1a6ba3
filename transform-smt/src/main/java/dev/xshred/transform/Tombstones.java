package dev.xshred.transform;

import dev.xshred.engine.change.Change;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Copies the version of a Debezium delete to the tombstone that follows it. Without a version, a resent tombstone would
 * remove a row that has since been inserted again.
 */
final class Tombstones {
    /** Only records of other partitions come between a delete and its tombstone. */
    private static final int MOST_AWAITED = 1_000;

    private final Map<String, Change.Delete> awaited = new LinkedHashMap<>();

    Change date(Change change) {
        Change.Delete before = awaited.isEmpty() ? null : awaited.remove(change.sourceKey());
        if (!(change instanceof Change.Delete delete)) {
            return change;
        }
        if (delete.version() == null) {
            return before == null ? delete : before;
        }
        awaited.put(delete.sourceKey(), delete);
        if (awaited.size() > MOST_AWAITED) {
            awaited.remove(awaited.keySet().iterator().next());
        }
        return delete;
    }
}
