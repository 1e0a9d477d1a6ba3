package dev.xshred.engine.document;

/**
 * Past one of these, a document is rejected at once.
 *
 * @param documentBytes for text, its size in UTF-8
 * @param depth levels of nested elements
 * @param rows rows of all tables, from one document
 * @param entityExpansions references to entities that the DOCTYPE declares
 */
public record Limits(int documentBytes, int depth, int rows, int entityExpansions) {
    public static final Limits DEFAULT = new Limits(32 * 1024 * 1024, 1_000, 100_000, 10_000);
}
