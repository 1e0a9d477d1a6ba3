package dev.xshred.database.source;

import dev.xshred.database.ledger.ContentHash;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a poller saw of its source, by which it can tell later whether its position still means the same rows.
 *
 * @param lineage null before the first run, and for a position that a person gave
 * @param lastRow null before the first row
 */
public record Trail(@Nullable Lineage lineage, @Nullable LastRow lastRow) {
    public static final Trail NONE = new Trail(null, null);

    /**
     * @param key as {@link SourceRow#key} spells it
     * @param content a hash of its document
     * @param alone whether no other row had its version
     */
    public record LastRow(String key, String version, String content, boolean alone) {
        /** @param more whether rows that may have the same version were left to read */
        static LastRow of(SourceRow row, boolean more) {
            String version = Objects.requireNonNull(row.position().version());
            boolean alone = !more && !version.equals(row.before().version());
            return new LastRow(row.key(), version, contentOf(row), alone);
        }

        boolean hasContentOf(SourceRow row) {
            return content.equals(contentOf(row));
        }

        private static String contentOf(SourceRow row) {
            return Objects.requireNonNullElse(ContentHash.of(row.document().xml(), Map.of()), "none");
        }
    }
}
