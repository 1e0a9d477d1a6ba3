package dev.xshred.engine.document;

/**
 * A document that exceeds one of these is rejected at once. The limits on values, memory and work derive from them.
 *
 * @param documentBytes for text, its size in UTF-8
 * @param depth levels of nested elements
 * @param rows rows of all tables, from one document
 * @param entityExpansions references to entities that the DOCTYPE declares
 */
public record Limits(int documentBytes, int depth, int rows, int entityExpansions) {
    public static final Limits DEFAULT = new Limits(32 * 1024 * 1024, 1_000, 100_000, 10_000);

    /** The parser's own memory is tracked only for documents longer than this. Shorter ones get a fixed estimate. */
    public static final int LONGEST_UNWATCHED = 128 * 1024;

    private static final int MEGABYTE = 1024 * 1024;
    private static final int VALUE_CHARACTERS_PER_ROW = 320;
    private static final int MEMORY_PER_BYTE = 128;
    private static final int PARSER_MEMORY_PER_BYTE = 64;
    private static final int STEPS_PER_ROW = 300;

    /** The most characters in a document's rows and findings. A value counts once for each cell that holds it. */
    public long valueCharacters() {
        return documentBytes + (long) VALUE_CHARACTERS_PER_ROW * rows;
    }

    /**
     * The most memory that the engine counts for a document before it rejects it. A small document gets less, so that
     * many can be shredded at once.
     *
     * @param length see {@link Xml#length}
     */
    public long memoryBytes(int length) {
        return MEGABYTE + Math.min(3 * valueCharacters(), valueCharacters() / 4 + (long) MEMORY_PER_BYTE * length);
    }

    /** The base number of work steps that every document gets. Larger documents get more on top. */
    public long steps() {
        return (long) STEPS_PER_ROW * Math.max(rows, DEFAULT.rows);
    }

    /** As {@link #heapBytes(int)}, for the worst document within these limits. */
    public long heapBytes() {
        return heapBytes(documentBytes);
    }

    /**
     * An upper estimate of the heap that shredding takes at its peak, with the row set and without the document itself.
     * A contract with a stylesheet or an XSD takes more, and has an estimate of its own.
     *
     * @param length see {@link Xml#length}
     */
    public long heapBytes(int length) {
        long counted = memoryBytes(length);
        // The margin covers arrays while they grow, and objects that are too small or short-lived to be counted.
        return counted
                + Math.max(
                        counted / 16, MEGABYTE + (long) PARSER_MEMORY_PER_BYTE * Math.min(length, LONGEST_UNWATCHED));
    }

    /** How much of a stream to read. One byte past the limit is enough for the document to be rejected. */
    public int bytesToRead() {
        return (int) Math.min(Integer.MAX_VALUE, documentBytes + 1L);
    }
}
