package dev.xshred.database.source;

import dev.xshred.database.dialect.Lineage;
import org.jspecify.annotations.Nullable;

/**
 * A high-water mark: the version to start after, in the format of {@code version.after}.
 *
 * @param lineage of the source in which the mark was taken; null if a person gave it
 */
public record Mark(String version, @Nullable Lineage lineage) {
    public static Mark parse(String text) {
        int at = text.lastIndexOf('@');
        return Lineage.parse(text.substring(at + 1))
                .filter(lineage -> at >= 0)
                .map(lineage -> new Mark(text.substring(0, at), lineage))
                .orElse(new Mark(text, null));
    }

    public Position position() {
        return Position.after(version);
    }

    public Trail trail() {
        return Trail.of(lineage);
    }

    @Override
    public String toString() {
        return lineage == null ? version : version + "@" + lineage;
    }
}
