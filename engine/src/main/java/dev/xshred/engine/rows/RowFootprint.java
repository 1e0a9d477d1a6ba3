package dev.xshred.engine.rows;

import dev.xshred.engine.cost.Footprint;
import dev.xshred.engine.finding.Finding;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that the rows and findings of one document hold. A shared value counts once if it is long, or if
 * the row before has it too. Other sharing is ignored, which only makes the estimate higher.
 */
public final class RowFootprint {
    private static final int ROW_SET = 256;
    private static final int TABLE = 96;
    private static final int ROW = 44;
    private static final int FINDING = 48;

    private @Nullable Set<Object> seen;

    static long of(RowSet rowSet) {
        RowFootprint footprint = new RowFootprint();
        long bytes = ROW_SET
                + Footprint.of(rowSet.key())
                + (long) Footprint.REFERENCE * rowSet.unread().size();
        for (Finding finding : rowSet.findings()) {
            bytes += footprint.add(finding);
        }
        if (rowSet instanceof RowSet.Accepted accepted) {
            for (List<Row> table : accepted.tables()) {
                bytes += TABLE;
                Row before = null;
                for (Row row : table) {
                    bytes += footprint.add(row, before);
                    before = row;
                }
            }
        }
        return bytes;
    }

    /** Gives the bytes that the row adds. */
    public long add(Row row, @Nullable Row before) {
        long bytes = ROW + (long) Footprint.REFERENCE * row.size();
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            if (value != null && (before == null || i >= before.size() || value != before.get(i))) {
                bytes += addValue(value);
            }
        }
        return bytes;
    }

    /** Gives the bytes that the finding adds. */
    public long add(Finding finding) {
        return FINDING + addValue(finding.path()) + addValue(finding.message()) + addValue(finding.value());
    }

    /** Gives the bytes that the value adds. */
    public long addValue(@Nullable Object value) {
        int length = value instanceof String text ? text.length() : value instanceof byte[] raw ? raw.length : 0;
        return value != null && length >= Footprint.LONG_TEXT && !isNew(value) ? 0 : Footprint.of(value);
    }

    /** True the first time that it is asked about this very object. */
    public boolean isNew(Object held) {
        if (seen == null) {
            seen = Collections.newSetFromMap(new IdentityHashMap<>());
        }
        return seen.add(held);
    }
}
