package dev.xshred.database.source;

import dev.xshred.database.ContentHash;
import dev.xshred.database.dialect.Lineage;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a poller remembers of its source, so that {@link Continuity} can tell whether its position is still valid.
 *
 * @param lineage null before the first run, and for a position that a person gave
 * @param lastRow null before the first row
 * @param tail only in incrementing mode
 */
public record Trail(
        @Nullable Lineage lineage,
        @Nullable LastRow lastRow,
        @Nullable Tail tail) {
    public static final Trail NONE = of(null);

    /**
     * @param key as {@link SourceRow#key} spells it
     * @param content a hash of its document
     */
    public record LastRow(String key, String version, String content) {
        static LastRow of(SourceRow row) {
            return new LastRow(row.key(), Objects.requireNonNull(row.position().version()), contentOf(row));
        }
    }

    public static Trail of(@Nullable Lineage lineage) {
        return new Trail(lineage, null, null);
    }

    static String contentOf(SourceRow row) {
        return Objects.requireNonNullElseGet(
                ContentHash.of(row.document().xml(), Map.of()), () -> ContentHash.ofText(""));
    }
}
