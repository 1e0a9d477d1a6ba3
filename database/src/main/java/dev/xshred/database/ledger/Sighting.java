package dev.xshred.database.ledger;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How often documents had an unread path, or filled a column.
 *
 * @param missed for a column: the documents that left it empty, before the last one that filled it
 * @param missedSince and those after
 * @param contract the fingerprint under which it was last counted
 * @param sourceKey for a path: one of its documents, unless that has been forgotten
 */
public record Sighting(
        Subject subject,
        long documents,
        long missed,
        long missedSince,
        String contract,
        Instant firstSeen,
        Instant lastSeen,
        @Nullable String sourceKey) {
    public enum Kind {
        UNREAD,
        FILLED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** @param name a path, a table, or {@code table.column} */
    public record Subject(Kind kind, String name) {
        /** @param column null for whether the table gets any row */
        public static Subject filling(String table, @Nullable String column) {
            return new Subject(Kind.FILLED, column == null ? table : table + "." + column);
        }
    }

    public Sighting followedBy(Sighting later) {
        boolean recurs = later.documents > 0;
        return new Sighting(
                subject,
                documents + later.documents,
                recurs ? missed + missedSince + later.missed : missed,
                recurs ? later.missedSince : missedSince + later.missedSince,
                later.contract,
                firstSeen,
                recurs ? later.lastSeen : lastSeen,
                sourceKey != null ? sourceKey : later.sourceKey);
    }

    /**
     * Whether the latest run of misses is significant: had nothing changed, the probability of all the fills coming
     * before it is below {@code chance}. So a column that was nearly always filled counts as stopped after a few
     * documents, and a rarely filled one only after many.
     */
    public boolean isSilenceRarerThan(double chance) {
        long all = documents + missed + missedSince;
        long fewer = Math.min(documents, missedSince);
        double luck = 1;
        for (long i = 0; i < fewer && luck >= chance; i++) {
            luck *= (double) (missed + fewer - i) / (double) (all - i);
        }
        return luck < chance;
    }
}
