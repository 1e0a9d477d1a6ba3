package dev.xshred.pipeline.split;

import dev.xshred.engine.document.Xml;
import dev.xshred.engine.finding.Finding;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record of a file as a document of its own, in UTF-8, or the reason why there is none.
 *
 * @param number from 1
 * @param xml null, or what there is of it, if it is refused
 * @param carried the values from outside it, by name
 */
public record Piece(
        long number,
        @Nullable Xml xml,
        @Nullable Finding refusal,
        @Nullable Surroundings surroundings,
        Map<String, @Nullable String> carried) {

    /**
     * @param prolog the declaration and the DOCTYPE, with which the document starts
     * @param ancestors the start tags around the record, from the root down
     */
    public record Surroundings(String prolog, List<Tag> ancestors) {}

    /** @param offset its byte offset, which identifies it within the file */
    public record Tag(String name, String markup, long offset) {}

    static Piece refused(long number, String code, String message) {
        return new Piece(number, null, Finding.of(code, message), null, Map.of());
    }
}
