package dev.xshred.engine.document;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A document as its source gave it.
 *
 * @param key what {@code $key} reads
 * @param xml null where the source row has none, which is rejected
 * @param source what {@code $source.NAME} reads, formatted by {@link dev.xshred.engine.value.Spelling}. A column that
 *     is null has a null value here; a column that the contract reads and this map lacks rejects the document
 */
public record Document(@Nullable String key, @Nullable Xml xml, Map<String, @Nullable String> source) {
    public Document(@Nullable String key, @Nullable Xml xml) {
        this(key, xml, Map.of());
    }

    /** Leaves out the source's columns, which may be personal data. */
    @Override
    public String toString() {
        return "Document " + key;
    }
}
