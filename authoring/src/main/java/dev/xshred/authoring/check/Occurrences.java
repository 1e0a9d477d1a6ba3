package dev.xshred.authoring.check;

/** Counts occurrences, and the documents that have them. Documents must be added in order. */
final class Occurrences {
    long count;
    long documents;
    private long lastDocument;

    /** @param document its number, from 1 */
    void add(long document) {
        count++;
        documents += lastDocument == document ? 0 : 1;
        lastDocument = document;
    }
}
