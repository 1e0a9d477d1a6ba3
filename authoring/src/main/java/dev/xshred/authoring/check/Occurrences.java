package dev.xshred.authoring.check;

/** How often something was met, and in how many documents. Documents come one after another. */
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
